"""A stand-in for the job boards, at HTTP, with invented postings in each board's format.

`publish` returns a listing's address on loopback, to be named with its kind. A fetcher from
`fetcher()` also reaches each board under its real name, by sending every request here.
"""

import hashlib
import html
import json
import threading
import time
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2

from shortlist.seeking.web.fetcher import Fetcher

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


@dataclass
class Reply:
    body: object = b""  # Bytes, text, JSON, or a function that yields bytes.
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to):
    return Reply(status=302, headers={"Location": to})


@dataclass
class Seen:
    address: str
    query: dict
    headers: object
    at: float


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


def _details(kind, name, listing, job):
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


class Boards:
    """`replies` maps an address, without scheme or query, to a reply or a function of the query."""

    def __init__(self, delay=0):
        self.replies, self.seen, self.delay, self.connections = {}, [], delay, 0
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.boards = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, kind, name, all_jobs):
        """Puts a board up, or replaces its postings."""
        listing = LISTINGS[kind].format(name)
        self.replies[listing] = lambda query: WRITERS[kind](name, all_jobs, query)
        for job in all_jobs:
            self.replies |= _details(kind, name, listing, job)
        return f"{self.url}/{listing}"

    def serve(self, address, reply):
        self.replies[address] = reply
        return f"{self.url}/{address}"

    def asked(self, part=""):
        return [seen for seen in self.seen if part in seen.address]

    def fetcher(self, **options):
        return Fetcher(lambda: _Routed(self.url), **options)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Routed(httpx2.AsyncHTTPTransport):
    """Plays the public internet: it dials only the stand-in, and the guard is not told of it."""

    def __init__(self, url):
        super().__init__(limits=httpx2.Limits(max_connections=None))
        self._url = url

    async def handle_async_request(self, request):
        host = "" if request.url.host == "127.0.0.1" else f"/{request.url.host}"
        url = f"{self._url}{host}{request.url.raw_path.decode()}"
        routed = httpx2.Request("GET", url, headers=request.headers)
        return await super().handle_async_request(routed)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """A client that hangs up on a reply is what several tests are about."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.boards.connections += 1

    def do_GET(self):
        boards, url = self.server.boards, urlsplit(self.path)
        address, query = url.path[1:], dict(parse_qsl(url.query))
        boards.seen.append(Seen(address, query, self.headers, time.monotonic()))
        time.sleep(boards.delay)
        reply = boards.replies.get(address, Reply({"error": "Not found"}, 404))
        reply = reply(query) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if callable(reply.body):
            return self._send(reply.status, {"Connection": "close"} | reply.headers, reply.body())
        body = json.dumps(reply.body) if isinstance(reply.body, dict | list) else reply.body
        body = body.encode() if isinstance(body, str) else body
        tag = f'"{hashlib.sha1(body).hexdigest()}"'
        if reply.status == 200 and self.headers["If-None-Match"] == tag:
            return self._send(304, {}, [])
        headers = {"Content-Length": len(body), "ETag": tag} | reply.headers
        return self._send(reply.status, headers, [body])

    def _send(self, status, headers, chunks):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
