"""The queue, proposed declines, what needs attention, and search."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query, Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import PageNumber, Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.rights import needs
from shortlist.engine.errors import Refused
from shortlist.engine.mail import notices as mail_notices
from shortlist.engine.text import Line, counted
from shortlist.hiring.admin import recovery
from shortlist.hiring.applications import faults
from shortlist.hiring.interviews import booking_events
from shortlist.hiring.review import queue as view
from shortlist.hiring.review import searching, verdicts
from shortlist.hiring.review.attention import attention
from shortlist.hiring.review.frame import notices
from shortlist.hiring.team.access import Right

router = session.reviewer_router()

LeftOut = Annotated[list[Word], Query(default_factory=list, max_length=100)]

_MOST_LISTED = 200


@router.get("/app")
@router.get("/app/")
@needs(Right.READ)
def queue_page(
    request: Request, store: Store, role: Word = "", page: PageNumber = 1, at: Word = ""
) -> Response:
    with store.read() as tx:
        queue = view.queue(tx, role or None, page, at)
        pointed_out = notices(tx)

    def link(**changes: object) -> str:
        query = {"role": role, "page": page} | changes
        return f"/app?{urlencode({k: v for k, v in query.items() if v and v != 1})}".rstrip("?")

    if page > 1 and not queue.listed:
        return go(request, link(page=1, at=at))
    values = {"queue": queue, "notices": pointed_out, "slug": role, "page": page, "at": at}
    return render(request, "queue.html", link=link, **values)


@router.get("/app/declines")
@needs(Right.DECIDE)
def declines_page(request: Request, store: Store, left_out: LeftOut, role: Word = "") -> Response:
    with store.read() as tx:
        listed, count = view.proposed_declines(tx, role or None)
        changed = view.named(tx, left_out)
        undoable = view.undoable(tx, role or None, view.DECLINES_AT_ONCE)
        batches = view.undoable_batches(tx, role or None)
    values = {"listed": listed, "count": count, "left_out": changed, "undoable": undoable}
    return render(request, "declines.html", slug=role, batches=batches, **values)


@router.post("/app/declines")
@needs(Right.DECIDE)
def decline_ticked(
    request: Request, store: Store, me: SignedIn, form: Posted, role: Word = ""
) -> Response:
    if_refused(request, lambda: declines_page(request, store, [], role))
    if not (seen := form.revisions()):
        raise Refused("Tick at least one applicant.")
    with store.write() as tx:
        batch = verdicts.decline_all(tx, seen, by=me)
    return report_on(request, "/app/declines", batch, role=role)


@router.post("/app/declines/undo")
@needs(Right.DECIDE)
def undo_declines(
    request: Request, store: Store, me: SignedIn, form: Posted, role: Word = ""
) -> Response:
    with store.write() as tx:
        batch = verdicts.undo_all(tx, form.revisions(), by=me)
    message = f"Took back {counted(len(batch.decided), 'decline')}."
    if batch.left_out:
        message += f" Left out {len(batch.left_out)} whose mail had gone, or that had changed."
    return _to_list(request, "/app/declines", batch, message, role=role)


def report_on(request: Request, path: str, batch: verdicts.Batch, **query: str) -> Response:
    message = f"Declined {counted(len(batch.decided), 'applicant')} under your name."
    if batch.left_out:
        message += f" Left out {len(batch.left_out)} that had changed since you looked."
    return _to_list(request, path, batch, message, **query)


def _to_list(
    request: Request, path: str, batch: verdicts.Batch, message: str, **query: str
) -> Response:
    to = f"{path}?{urlencode({**query, 'left_out': batch.left_out[:100]}, doseq=True)}"
    return go(request, to.rstrip("?"), message)


@router.get("/app/attention")
@needs(Right.DECIDE)
def attention_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        items = attention(tx, limit=_MOST_LISTED)
        bookable = view.bookable(tx) if any(item.booking_id for item in items) else []
        pointed_out = notices(tx)
    values = {"items": items, "bookable": bookable, "notices": pointed_out}
    return render(request, "attention.html", is_cut=len(items) == _MOST_LISTED, **values)


@router.post("/app/bookings/{id}/match")
def match_booking(request: Request, store: Store, me: SignedIn, form: Posted, id: str) -> Response:
    if_refused(request, lambda: attention_page(request, store))
    application_id = form.read(f"whose-{id}", Line, "Choose whose booking it is.")
    with store.write() as tx:
        booking_events.match(tx, id, application_id, by=me.name)
    return go(request, "/app/attention", "The booking is theirs.", about=application_id)


@router.post("/app/bookings/{id}/discard")
def discard_booking(request: Request, store: Store, id: str) -> Response:
    with store.write() as tx:
        booking_events.discard(tx, id)
    return go(request, "/app/attention", "Discarded. Cancel it in the booking service too.")


@router.post("/app/retry")
def retry_all(request: Request, store: Store, me: SignedIn) -> Response:
    with store.write() as tx:
        retried = recovery.retry_all(tx, by=me.name)
    return go(request, "/app/attention", retried.in_words)


@router.post("/app/notices/{id}/resend")
def resend_notice(request: Request, store: Store, id: str) -> Response:
    if_refused(request, lambda: attention_page(request, store))
    with store.write() as tx:
        mail_notices.resend(tx, id)
    return go(request, "/app/attention", "The mail is queued again.", mails=True)


@router.post("/app/notices/{id}/dismiss")
def dismiss_notice(request: Request, store: Store, id: str) -> Response:
    if_refused(request, lambda: attention_page(request, store))
    with store.write() as tx:
        mail_notices.dismiss(tx, id)
    return go(request, "/app/attention", "The mail will not be sent again.")


@router.post("/app/resume")
def resume(request: Request, store: Store, me: SignedIn) -> Response:
    with store.write() as tx:
        woken = faults.resume(tx, by=me.name)
    return go(request, "/app", f"Resumed work on {counted(woken, 'application')}.")


@router.get("/app/search")
@needs(Right.READ)
def search_page(request: Request, store: Store, q: Word = "") -> Response:
    if_refused(request, lambda: render(request, "search.html", q=q, found=[], is_cut=False))
    with store.read() as tx:
        found = searching.search(tx, q, 51)
    return render(request, "search.html", q=q, found=found[:50], is_cut=len(found) > 50)
