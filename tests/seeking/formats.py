"""How each board would write the invented postings, and at which address."""

import html
import json

from tests.seeking import feed_formats
from tests.seeking.jobs import POSTED

ADDRESSES = {
    "greenhouse": "https://boards.greenhouse.io/{}",
    "lever": "https://jobs.lever.co/{}",
    "ashby": "https://jobs.ashbyhq.com/{}",
    "workday": "https://{}.wd1.myworkdayjobs.com/Careers",
    "rippling": "https://ats.rippling.com/{}/jobs",
}
LISTINGS = {
    "greenhouse": "boards-api.greenhouse.io/v1/boards/{}/jobs",
    "lever": "api.lever.co/v0/postings/{}",
    "ashby": "api.ashbyhq.com/posting-api/job-board/{}",
    "workable": "apply.workable.com/api/v1/widget/accounts/{}",
    "smartrecruiters": "api.smartrecruiters.com/v1/companies/{}/postings",
    "personio": "{}.jobs.personio.de/xml",
    "teamtailor": "{}.teamtailor.com/jobs.rss",
    "remoteok": "remoteok.com/api",
    "remotive": "remotive.com/api/remote-jobs",
    "workday": "{0}.wd1.myworkdayjobs.com/wday/cxs/{0}/Careers/jobs",
    "icims": "careers-{}.icims.com/jobs/search",
    "bamboohr": "{}.bamboohr.com/careers/list",
    "rippling": "api.rippling.com/platform/api/ats/v1/board/{}/jobs",
    "arbeitnow": "www.arbeitnow.com/api/job-board-api",
    "himalayas": "himalayas.app/jobs/api",
    "jobicy": "jobicy.com/api/v2/remote-jobs",
    "adzuna": "api.adzuna.com/v1/api/jobs/gb/search/1",
    "page": "{}.recruitee.com/",
    "shortlist": "{}.example/jobs.json",
}


def greenhouse(name, all_jobs, query):
    items = [
        {
            "id": job.id,
            "title": job.title,
            "company_name": name,
            "absolute_url": f"https://job-boards.greenhouse.io/{name}/jobs/{job.id}",
            "location": {"name": job.place},
            "first_published": POSTED,
            "content": html.escape(job.html),
        }
        | job.extra
        for job in all_jobs
    ]
    return {"jobs": items, "meta": {"total": len(items)}}


def lever(name, all_jobs, query):
    return [
        {
            "id": job.uuid,
            "text": job.title,
            "hostedUrl": f"https://jobs.lever.co/{name}/{job.uuid}",
            "applyUrl": f"https://jobs.lever.co/{name}/{job.uuid}/apply",
            "categories": {"location": job.place, "allLocations": [job.place]},
            "workplaceType": "unspecified",
            "createdAt": 1772442000000,
            "description": f"<div>{html.escape(job.about)}</div>",
            "lists": [{"text": "Requirements", "content": job.items}],
        }
        | job.extra
        for job in _page(all_jobs, query, "skip", "limit")
    ]


def ashby(name, all_jobs, query):
    items = [
        {
            "id": job.uuid,
            "title": job.title,
            "jobUrl": f"https://jobs.ashbyhq.com/{name}/{job.uuid}",
            "location": job.place,
            "isListed": True,
            "publishedAt": POSTED,
            "descriptionHtml": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"apiVersion": "1", "jobs": items}


def workable(name, all_jobs, query):
    items = [
        {
            "shortcode": f"{job.id:010X}",
            "title": job.title,
            "url": f"https://apply.workable.com/j/{job.id:010X}",
            "locations": [{"city": job.place, "region": None, "country": "", "hidden": False}],
            "telecommuting": False,
            "published_on": POSTED[:10],
            "description": job.html,
        }
        | job.extra
        for job in all_jobs
    ]
    return {"name": name, "jobs": items}


def smartrecruiters(name, all_jobs, query):
    items = [
        {
            "id": str(job.id),
            "name": job.title,
            "company": {"identifier": name, "name": name},
            "location": {"city": job.place},
            "releasedDate": POSTED,
            "ref": f"https://api.smartrecruiters.com/v1/companies/{name}/postings/{job.id}",
        }
        | job.extra
        for job in _page(all_jobs, query, "offset", "limit")
    ]
    return {"totalFound": len(all_jobs), "content": items}


def personio(name, all_jobs, query):
    positions = "".join(
        f"<position><id>{job.id}</id><subcompany>{name}</subcompany><office>{job.place}</office>"
        f"<jobDescriptions><jobDescription><name>{html.escape(job.about)}</name>"
        f"<value><![CDATA[<b>Requirements</b><ul>{job.items}</ul>]]></value></jobDescription>"
        f"</jobDescriptions><name>{html.escape(job.title or '')}</name>"
        f"<createdAt>{POSTED}</createdAt></position>"
        for job in all_jobs
    )
    return f'<?xml version="1.0" encoding="UTF-8"?><workzag-jobs>{positions}</workzag-jobs>'


def teamtailor(name, all_jobs, query):
    items = "".join(
        f"<item><title>{html.escape(job.title or '')}</title><guid>{job.uuid}</guid>"
        f"<link>https://{name}.teamtailor.com/jobs/{job.id}-a-job</link>"
        f"<description>{html.escape(job.html)}</description>"
        "<pubDate>Mon, 02 Mar 2026 10:00:00 +0100</pubDate><remoteStatus>fully</remoteStatus>"
        f"<tt:locations><tt:location><tt:city>{job.place}</tt:city></tt:location></tt:locations>"
        "</item>"
        for job in _page(all_jobs, query, "offset", "per_page")
    )
    root = '<rss version="2.0" xmlns:tt="https://teamtailor.com/locations">'
    return f"{root}<channel><title>{name}</title>{items}</channel></rss>"


def workday(name, all_jobs, query):
    """It gives a total only on the first page, and starts again after 2,000."""
    start, words = query.get("offset", 0) % 2000, query.get("searchText", "").lower().split()
    found = [job for job in all_jobs if all(word in str(job.title).lower() for word in words)]
    items = [
        {
            "title": job.title,
            "externalPath": f"/job/Somewhere/A-Job_R-{job.id}",
            "locationsText": job.place,
            "postedOn": "Posted Yesterday",
        }
        | job.extra
        for job in found[start : start + 20]
    ]
    return {"total": 0 if start else min(len(found), 2000), "jobPostings": items}


def icims(name, all_jobs, query):
    page, pages = int(query.get("pr", 0)), (len(all_jobs) + 49) // 50
    cards = "".join(
        '<li class="iCIMS_JobCardItem"><div><span class="field-label">Job Locations</span>'
        f'<span>{job.place}</span></div><a href="https://careers-{name}.icims.com/jobs/{job.id}'
        f'/a-job/job?in_iframe=1"><h3>{html.escape(job.title or "")}</h3></a></li>'
        for job in all_jobs[page * 50 : page * 50 + 50]
    )
    return f"<html><ul>{cards or 'No jobs were found'}</ul>Page {page + 1} of {pages}</html>"


def bamboohr(name, all_jobs, query):
    items = [
        {"id": str(job.id), "jobOpeningName": job.title, "location": {"city": job.place}}
        | job.extra
        for job in all_jobs
    ]
    return {"meta": {"totalCount": len(items)}, "result": items}


def rippling(name, all_jobs, query):
    return [
        {
            "uuid": job.uuid,
            "name": job.title,
            "url": f"https://ats.rippling.com/{name}/jobs/{job.uuid}",
            "workLocation": {"label": job.place},
        }
        | job.extra
        for job in all_jobs
    ]


def shortlist(name, all_jobs, query):
    items = [
        {
            "slug": f"role-{job.id}",
            "title": job.title,
            "employer": name,
            "url": f"https://{name}.example/jobs/role-{job.id}",
            "location": job.place,
            "posted_at": POSTED,
            "description": job.text,
            "questions": [{"key": "years", "question": "How many years?", "kind": "number"}],
        }
        | job.extra
        for job in all_jobs
    ]
    return {"items": items}


def page(name, all_jobs, query):
    return "<html>" + "".join(f'<a href="o/job-{job.id}">Read more</a>' for job in all_jobs)


def job_posting(name, job):
    return {
        "@type": "JobPosting",
        "title": job.title,
        "hiringOrganization": {"name": name},
        "jobLocation": {"address": {"addressLocality": job.place}},
        "datePosted": POSTED,
        "description": job.html,
    } | job.extra


def page_with(data):
    escaped = json.dumps(data).replace("</", "<\\/")
    return f'<!doctype html><script type="application/ld+json">{escaped}</script>'


def _page(all_jobs, query, offset, size):
    start = int(query.get(offset, 0))
    return all_jobs[start : start + min(int(query.get(size, 100)), 100)]


def details(kind, name, listing, job):
    if kind == "page":
        return {f"{listing}o/job-{job.id}": page_with(job_posting(name, job))}
    if kind == "smartrecruiters":
        sections = {"jobDescription": {"title": "", "text": job.html}}
        return {f"{listing}/{job.id}": {"active": True, "jobAd": {"sections": sections}}}
    if kind == "workday":
        told = {"title": job.title, "location": job.place, "startDate": POSTED[:10]}
        info = told | {"jobDescription": job.html} | job.extra
        return {f"{listing[:-5]}/job/Somewhere/A-Job_R-{job.id}": {"jobPostingInfo": info}}
    if kind == "icims":
        return {f"{listing[:-7]}/{job.id}/a-job/job": page_with(job_posting(name, job))}
    if kind == "bamboohr":
        opening = {"description": job.html, "datePosted": POSTED[:10]} | job.extra
        return {f"{listing[:-5]}/{job.id}/detail": {"result": {"jobOpening": opening}}}
    if kind == "rippling":
        told = {"description": {"role": job.html}, "companyName": name, "createdOn": POSTED}
        return {f"{listing}/{job.uuid}": told | job.extra}
    if kind == "greenhouse":
        field = {"name": "first_name", "type": "input_text", "values": []}
        questions = [{"label": "First Name", "required": True, "fields": [field]}]
        return {f"{listing}/{job.id}": {"id": job.id, "questions": questions} | job.extra}
    return {}


WRITERS = {kind: (vars(feed_formats) | globals())[kind] for kind in LISTINGS}
