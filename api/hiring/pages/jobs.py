"""The open roles, and the form."""

from datetime import timedelta
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from markupsafe import escape

from api.engine.access import Store
from api.engine.pages import limits, session
from api.engine.pages.forms import ENDS_WITH_A_CV, Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.hiring import attachments
from shortlist.engine import installation
from shortlist.engine.errors import Invalid
from shortlist.engine.times import Instant
from shortlist.hiring.careers import feeds
from shortlist.hiring.intake import applying
from shortlist.hiring.reports.records import listed_roles
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.roles.workdays import promised_time
from shortlist.hiring.threads import links, rows

router = session.public_router(limits.reading)


@router.get("/")
def home(request: Request) -> Response:
    return go(request, "/jobs")


@router.get("/jobs")
def jobs_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        roles = [role.file for role in listed_roles(tx)]
    return render(request, "jobs.html", roles=roles)


@router.get("/jobs.json")
def jobs_feed(store: Store, source: Word = "") -> Response:
    with store.read() as tx:
        items = [feeds.as_json(r, store.settings.public_url, source) for r in listed_roles(tx)]
    return JSONResponse({"items": items}, headers={"Access-Control-Allow-Origin": "*"})


@router.get("/jobs/{slug}")
def job_page(request: Request, store: Store, slug: str, source: Word = "") -> Response:
    with store.read() as tx:
        role, scorer = rows.role(tx, slug), installation.scorer(tx)
    posting = None if role.closed_at else _job_posting(role, store.settings.public_url)
    return render(
        request, "job.html", role=role.file, posting=posting, scorer=scorer, source=source
    )


@router.post("/jobs/{slug}", max_body_size=ENDS_WITH_A_CV)
def send_application(request: Request, store: Store, form: Posted, slug: str) -> Response:
    source = applying.read_source(form.text("source", request.query_params.get("source", "")))
    if_refused(request, lambda: job_page(request, store, slug, source))
    limits.mailing(request, "apply")
    typed: dict[str, Any] = {"name": form.text("name"), "email": form.text("email")}
    cv, typed["answers"] = form.cv(), attachments.corrections(form)
    with store.write() as tx:
        applying.read_form(rows.role(tx, slug).file, **typed)
        if cv is None:
            raise Invalid({"cv": "Choose your CV."})
        person_only = bool(form.text("person_only"))
        # A person who sends the form again is waiting for a mail, however soon they send it.
        thread, _ = applying.apply(
            tx,
            slug,
            **typed,
            cv=cv,
            person_only=person_only,
            retry_within=timedelta(),
            source=source,
        )
    token = links.token(store.settings, "applied", thread)
    return go(request, f"/applied/{token}?at={int(tx.now.timestamp())}")


@router.get("/applied/{token}")
def applied_page(request: Request, store: Store, token: str, at: Instant) -> Response:
    """It shows only what its visitor typed, so it is the same for a repeat."""
    with store.read() as tx:
        thread = rows.thread_by_link(tx, "applied", token)
        role = rows.role(tx, thread.role).file
    hear_by = promised_time(role, at)
    return render(request, "applied.html", role=role, email=thread.email_key, hear_by=hear_by)


def _job_posting(role: Role, public_url: str) -> dict[str, Any]:
    file = role.file
    posting = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": file.title,
        # Search engines read this as HTML.
        "description": str(escape(file.description or file.title)).replace("\n", "<br>"),
        "datePosted": role.created_at.astimezone(file.zone).date().isoformat(),
        "hiringOrganization": {"@type": "Organization", "name": file.employer},
        "identifier": {"@type": "PropertyValue", "name": file.employer, "value": role.slug},
        "url": f"{public_url}/jobs/{role.slug}",
        "directApply": True,
    }
    place = {"jobLocation": {"@type": "Place", "address": file.location}}
    return posting | place if file.location else posting
