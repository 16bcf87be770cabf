"""Invented postings, and how each board would write them."""

import html
import json
import uuid
from dataclasses import dataclass, field

POSTED = "2026-03-02T09:00:00+00:00"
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
    "page": "{}.recruitee.com/",
    "shortlist": "{}.example/jobs.json",
}


@dataclass
class Job:
    """Real boards never give two postings one id, so neither should a test."""

    id: int
    title: str | None = "Python Developer"
    place: str = "London"
    about: str = "We make tools for harbours."
    asks: tuple = ("Python & PostgreSQL", "Docker")
    extra: dict = field(default_factory=dict)  # Replaces keys of the board's own item.

    @property
    def html(self):
        return f"<p>{html.escape(self.about)}</p><h3>Requirements</h3><ul>{self.items}</ul>"

    @property
    def items(self):
        return "".join(f"<li>{html.escape(ask)}</li>" for ask in self.asks)

    @property
    def text(self):
        return "\n".join([self.about, "Requirements", *self.asks])

    @property
    def uuid(self):
        return str(uuid.UUID(int=self.id))


def jobs(count, first=1):
    return [Job(number) for number in range(first, first + count)]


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
    if kind == "greenhouse":
        field = {"name": "first_name", "type": "input_text", "values": []}
        questions = [{"label": "First Name", "required": True, "fields": [field]}]
        return {f"{listing}/{job.id}": {"id": job.id, "questions": questions} | job.extra}
    return {}


WRITERS = {kind: globals()[kind] for kind in LISTINGS}
