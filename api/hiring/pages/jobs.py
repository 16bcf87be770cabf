"""The public list of open roles, each advert, and its application form."""

from datetime import timedelta
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from api.engine.access import Store
from api.engine.pages import limits, session
from api.engine.pages.forms import ENDS_WITH_A_CV, Posted, Word
from api.engine.pages.render import go, if_refused
from api.hiring import attachments
from api.hiring.pages.public import show
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.language.messages import translatable
from shortlist.engine.times import Instant
from shortlist.hiring.applications import links, rows
from shortlist.hiring.applications.links import read_source
from shortlist.hiring.careers import company, feeds
from shortlist.hiring.careers.job_posting import job_posting
from shortlist.hiring.careers.privacy_notice import cv_reader
from shortlist.hiring.intake import applying
from shortlist.hiring.reports.records import listed_roles
from shortlist.hiring.roles.workdays import promised_time

router = session.public_router(limits.reading)


@router.get("/")
def home(request: Request, source: Word = "") -> Response:
    return go(request, feeds.from_source("/jobs", source))


@router.get("/jobs")
def jobs_page(request: Request, store: Store, source: Word = "") -> Response:
    with store.read() as tx:
        roles, name = [role.file for role in listed_roles(tx)], company.look(tx).name
    employers = {role.employer for role in roles}
    employer = name or (employers.pop() if len(employers) == 1 else "")
    return show(request, store, "jobs.html", roles=roles, employer=employer, source=source)


@router.get("/jobs.json")
def jobs_feed(store: Store, source: Word = "") -> Response:
    with store.read() as tx:
        items = [feeds.as_json(r, store.settings.public_url, source) for r in listed_roles(tx)]
    return JSONResponse({"items": items}, headers={"Access-Control-Allow-Origin": "*"})


@router.get("/jobs/{slug}")
def job_page(request: Request, store: Store, slug: str, source: Word = "") -> Response:
    with store.read() as tx:
        role, reader, look = rows.role(tx, slug), cv_reader(tx), company.look(tx)
    posting = None if role.closed_at else job_posting(role, look, store.settings.public_url)
    values = {"role": role.file, "posting": posting, "reader": reader, "source": source}
    return show(request, store, "job.html", **values)


@router.get("/privacy-notice")
def privacy_notice_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        look = company.look(tx)
    if not look.privacy_notice:
        raise NotFound(translatable("There is no privacy notice here."))
    if not look.has_own_notice:
        return go(request, look.privacy_notice)
    return show(request, store, "privacy_notice.html")


@router.post("/jobs/{slug}", max_body_size=ENDS_WITH_A_CV)
def send_application(request: Request, store: Store, form: Posted, slug: str) -> Response:
    source = read_source(form.text("source", request.query_params.get("source", "")))
    if_refused(request, lambda: job_page(request, store, slug, source))
    limits.mailing(request, "apply")
    typed: dict[str, Any] = {"name": form.text("name"), "email": form.text("email")}
    cv, typed["answers"] = form.cv(), attachments.corrections(form)
    with store.write() as tx:
        applying.read_whole_form(rows.role(tx, slug).file, **typed)
        if cv is None:
            raise Invalid({"cv": translatable("Choose your CV.")})
        typed |= {"cv": cv, "person_only": bool(form.text("person_only")), "source": source}
        # A person who sends the form again is waiting for a mail, however soon they send it.
        application, _ = applying.apply(tx, slug, **typed, retry_within=timedelta())
    token = links.token(store.settings, "applied", application)
    return go(request, f"/applied/{token}?at={int(tx.now.timestamp())}")


@router.get("/applied/{token}")
def applied_page(request: Request, store: Store, token: str, at: Instant) -> Response:
    """It shows only what its visitor typed, so it is the same for a repeat."""
    with store.read() as tx:
        application = rows.application_by_link(tx, "applied", token)
        role = rows.role(tx, application.role).file
    values = {"role": role, "email": application.email_key, "hear_by": promised_time(role, at)}
    return show(request, store, "applied.html", **values)
