"""A role's applicants and report, and bringing the role to its end."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import PageNumber, Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.pages.queue import LeftOut, report_on
from api.hiring.rights import needs
from shortlist.engine.text import counted
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.careers import company
from shortlist.hiring.intake import applying
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.reports import records
from shortlist.hiring.reports import role as view
from shortlist.hiring.reports.report import report
from shortlist.hiring.reports.role_record import role_record
from shortlist.hiring.reports.spreadsheet import spreadsheet
from shortlist.hiring.retention.dates import idle_notice, keeps_everyone
from shortlist.hiring.review import frame, listing, queue, tags
from shortlist.hiring.review.board import board
from shortlist.hiring.role_changes import editing, ending
from shortlist.hiring.team.access import Right

router = session.reviewer_router()

_PAGE_SIZE = 50


@router.get("/app/roles")
@needs(Right.READ)
def roles_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        found = view.roles(tx)
    return render(request, "roles.html", roles=sorted(found, key=lambda r: bool(r.closed_at)))


@router.get("/app/roles/{slug}")
@needs(Right.READ)
def role_page(
    request: Request,
    store: Store,
    slug: str,
    left_out: LeftOut,
    stage: Stage | Literal[""] = "",
    cursor: str | None = None,
    imported: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    order: listing.Order = listing.Order.OLDEST,
    tag: Word = "",
    source: Word = "",
    answer: Word = "",
    round: Annotated[int | None, Query(ge=1, le=1_000)] = None,
) -> Response:
    """The board or, as soon as the address asks for any part of it, the list."""
    chosen = {"stage": stage, "order": order, "tag": tag, "source": source, "answer": answer}
    is_list = bool(request.query_params.keys() & {*chosen, "cursor"})
    people: dict[str, object]
    with store.read() as tx:
        role = view.role(tx, slug)
        if is_list:
            only = listing.Filter(tag, source, answer, round)
            page = listing.page(tx, slug, stage or None, _PAGE_SIZE, cursor, order, only)
            people = {"page": page, "sources": listing.sources(tx, slug), "board": None}
        else:
            people = {"board": board(tx, slug, role.stages, request.state.reviewer)}
        values = {
            "imported": records.imported(tx, slug, imported),
            "role": role,
            "tags": tags.in_use(tx, slug),
            "keeps_everyone": keeps_everyone(tx, rows.role(tx, slug)),
            "unreleased": frame.unreleased(tx, slug),
            "idle": idle_notice(tx, rows.role(tx, slug)),
            "history": records.role_history(tx, slug),
            "left_out": queue.named(tx, left_out),
            "has_a_notice": bool(company.look(tx).privacy_notice),
        }
    return render(
        request, "role.html", chosen=chosen, round=round, cursor=cursor, **values, **people
    )


@router.get("/app/roles/{slug}/report")
@needs(Right.READ)
def report_page(request: Request, store: Store, slug: str) -> Response:
    with store.read() as tx:
        role, figures = view.role(tx, slug), report(tx, slug)
    return render(request, "report.html", role=role, report=figures)


@router.get("/app/roles/{slug}/record")
@needs(Right.READ)
def record_page(request: Request, store: Store, slug: str) -> Response:
    with store.read() as tx:
        record = role_record(tx, slug)
    return render(request, "record.html", record=record)


@router.get("/app/roles/{slug}/applications.csv")
@needs(Right.READ)
def export_csv(store: Store, slug: str) -> Response:
    with store.read() as tx:
        return files.download(f"{slug}.csv", spreadsheet(tx, slug), "text/csv")


@router.post("/app/roles/{slug}/raise-ceiling")
def raise_ceiling(
    request: Request, store: Store, me: SignedIn, form: Posted, slug: str
) -> Response:
    if_refused(request, lambda: role_page(request, store, slug, []))
    with store.write() as tx:
        rest = editing.raise_ceiling(tx, slug, by=me.name, agreed_usd=form.read("agreed", float))
    message = f"Scoring goes on for {counted(rest.rescore_count, 'applicant')}."
    return go(request, f"/app/roles/{slug}", message)


@router.post("/app/roles/{slug}/close")
def close(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    with store.write() as tx:
        ending.close(tx, slug, by=me.name)
    return go(request, f"/app/roles/{slug}", "Closed to new applications. Nobody was declined.")


@router.post("/app/roles/{slug}/reopen")
def reopen(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    with store.write() as tx:
        taken_back = ending.reopen(tx, slug, by=me.name)
    said = f" Took back {counted(taken_back, 'decline')} that had not gone." if taken_back else ""
    return go(request, f"/app/roles/{slug}", f"Open again. Nobody is due to be erased.{said}")


@router.get("/app/roles/{slug}/fill")
def fill_page(request: Request, store: Store, slug: str) -> Response:
    with store.read() as tx:
        role, owed = view.role(tx, slug), ending.owed_an_answer(tx, slug)
        hires, last_choice = queue.unheld_hires(tx, slug), ending.declined_by_undone_fill(tx, slug)
        owed = ending.with_an_offer(tx, slug) + owed
    return render(request, "fill.html", role=role, owed=owed, hires=hires, last_choice=last_choice)


@router.post("/app/roles/{slug}/fill")
def fill(request: Request, store: Store, me: SignedIn, form: Posted, slug: str) -> Response:
    if_refused(request, lambda: fill_page(request, store, slug))
    with store.write() as tx:
        ending.require_fill(tx, slug, form.optional("filled_at", datetime))
        batch = ending.fill(tx, slug, form.revisions(), by=me, keep=form.under("keep"))
    return report_on(request, f"/app/roles/{slug}", batch)


@router.post("/app/roles/{slug}/fill/undo")
def undo_fill(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    seen = request.state.form.optional("filled_at", datetime)
    if_refused(request, lambda: role_page(request, store, slug, []))
    with store.write() as tx:
        batch = ending.undo_fill(tx, slug, by=me, filled_at=seen)
    message = f"Took back {counted(len(batch.decided), 'decline')}."
    if batch.left_out:
        message += f" {len(batch.left_out)} had already gone."
    return go(request, f"/app/roles/{slug}", message)


@router.post("/app/roles/{slug}/release")
def release(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    if_refused(request, lambda: role_page(request, store, slug, []))
    with store.write() as tx:
        released = applying.release_import(tx, slug, by=me.name)
    message = f"Released {counted(released, 'applicant')}. Their receipts are going out."
    said = message if released else "Nobody was left to release."
    return go(request, f"/app/roles/{slug}", said, mails=bool(released))


@router.get("/app/mail")
@needs(Right.READ)
def mail_page(request: Request, store: Store, page: PageNumber = 1) -> Response:
    with store.read() as tx:
        mails = records.recent_mail(tx, _PAGE_SIZE + 1, (page - 1) * _PAGE_SIZE)
        captured = records.captured_by_role(tx)
    values = {"mails": mails[:_PAGE_SIZE], "has_more": len(mails) > _PAGE_SIZE}
    return render(request, "mail.html", captured=captured, page=page, **values)


@router.post("/app/roles/{slug}/send-captured")
def send_captured(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    if_refused(request, lambda: mail_page(request, store))
    with store.write() as tx:
        sent = counted(resending.send_captured(tx, slug, by=me.name), "applicant")
    return go(request, "/app/mail", f"Sending to {sent}, with fresh deadlines.", mails=True)


@router.post("/app/roles/{slug}/dismiss-captured")
def dismiss_captured(request: Request, store: Store, me: SignedIn, slug: str) -> Response:
    with store.write() as tx:
        resending.dismiss_captured(tx, slug, by=me.name)
    return go(request, "/app/mail", "That role’s captured mail will never be sent.")
