"""How each feed would write the invented postings."""

from tests.seeking.jobs import POSTED


def remoteok(name, all_jobs, query):
    return [{"legal": "Name us, and link to us."}] + [
        {
            "id": str(job.id),
            "position": job.title,
            "company": name,
            "url": f"https://remoteOK.com/remote-jobs/remote-a-job-{job.id}",
            "location": f"{job.place}, ",
            "date": POSTED,
            "salary_min": 0,
            "salary_max": 0,
            "description": job.html,
        }
        | job.extra
        for job in all_jobs
    ]


def remotive(name, all_jobs, query):
    items = [
        {
            "id": job.id,
            "title": job.title,
            "company_name": name,
            "url": f"https://remotive.com/remote-jobs/software-dev/a-job-{job.id}",
            "candidate_required_location": job.place,
            "publication_date": POSTED[:19],
            "salary": "",
            "description": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"job-count": len(items), "jobs": items}


def arbeitnow(name, all_jobs, query):
    end = 100 * int(query.get("page", 1))
    items = [
        {
            "slug": f"a-job-{job.id}",
            "title": job.title,
            "company_name": name,
            "url": f"https://www.arbeitnow.com/jobs/companies/{name}/a-job-{job.id}",
            "location": job.place,
            "created_at": 1772442000,
            "description": job.html,
        }
        | job.extra
        for job in all_jobs[end - 100 : end]
    ]
    return {"data": items, "links": {"next": "?search=stray" if all_jobs[end:] else None}}


def himalayas(name, all_jobs, query):
    items = [
        {
            "title": job.title,
            "companyName": name,
            "guid": f"https://himalayas.app/companies/{name}/jobs/a-job-{job.id}",
            "applicationLink": f"https://himalayas.app/companies/{name}/jobs/a-job-{job.id}",
            "locationRestrictions": [job.place],
            "pubDate": 1772442000,
            "salaryPeriod": "annual",
            "description": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"totalCount": 100_000, "jobs": items}


def jobicy(name, all_jobs, query):
    items = [
        {
            "id": job.id,
            "jobTitle": job.title,
            "companyName": name,
            "url": f"https://jobicy.com/jobs/{job.id}-a-job",
            "jobGeo": job.place,
            "pubDate": POSTED,
            "jobDescription": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"jobs": items}


def adzuna(name, all_jobs, query):
    items = [
        {
            "id": str(job.id),
            "title": job.title,
            "company": {"display_name": name},
            "redirect_url": f"https://www.adzuna.co.uk/jobs/land/ad/{job.id}?se=1",
            "location": {"display_name": job.place},
            "created": POSTED,
            "description": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"count": 5000, "results": items}
