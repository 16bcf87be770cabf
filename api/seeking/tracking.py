"""Serves the board of applications, and the forms that record what became of them."""

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api.engine.access import Store
from api.engine.files import MAX_FORM_BYTES, download
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from api.seeking.postings import one_posting
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.seeking.pursuits import correcting, notes, replies, sheet, tracking, views
from shortlist.seeking.pursuits.rows import APPLIED
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Stage

router = session.reviewer_router()


@router.get("/app/applications")
def board(request: Request, store: Store) -> Response:
    with store.read() as tx:
        tracked, funnel = views.board(tx), views.funnel(tx)
    return render(request, "applications.html", tracked=tracked, funnel=funnel)


@router.get("/app/applications.csv")
def as_a_sheet(store: Store) -> Response:
    with store.read() as tx:
        return download("applications.csv", sheet.spreadsheet(tx), "text/csv")


@router.get("/app/applications/record")
def record_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        rows.search(tx)
    return render(request, "record.html")


@router.post("/app/applications/record")
def record(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: record_page(request, store))
    typed = {key: form.text(key) for key in ("company", "title", "url", "applied_at", "stage")}
    with store.write() as tx:
        id, is_new = tracking.record(tx, sheet.read(typed, sheet.local_now(tx)))
    said = "Recorded." if is_new else "You have this application already, and it is unchanged."
    return go(request, f"/app/postings/{id}", said)


@router.post("/app/applications/record/sheet", max_body_size=MAX_FORM_BYTES)
def record_a_sheet(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: record_page(request, store))
    if not isinstance(file := form.fields.get("file"), UploadFile) or not file.filename:
        raise Invalid({"file": "Choose a CSV or Excel file."})
    data, day_first = file.file.read(MAX_SHEET_BYTES + 1), form.optional("day_first", bool)
    with store.write() as tx:
        said = sheet.record_all(tx, data, day_first)
    return go(request, "/app/applications", said)


@router.post("/app/postings/{id}/mark")
def mark(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    with store.write() as tx:
        tracking.mark(tx, id, form.read("stage", Stage), form.read("revision", int))
    return go(request, f"/app/postings/{id}", "Recorded.")


@router.post("/app/postings/{id}/correct")
def correct(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    typed = {key: form.text(key) for key in correcting.FIELDS if key in form.fields}
    with store.write() as tx:
        has_changed = correcting.correct(tx, id, typed, form.read("revision", int))
    return go(request, f"/app/postings/{id}", "Corrected." if has_changed else "Nothing changed.")


@router.post("/app/postings/{id}/remove")
def remove(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    if not form.text("sure"):
        raise Invalid({"sure": "Tick the box to say that you mean it."})
    with store.write() as tx:
        said = correcting.remove(tx, id, form.read("revision", int))
    return go(request, "/app/applications", said)


@router.post("/app/postings/{id}/followed-up")
def followed_up(request: Request, store: Store, id: str) -> Response:
    with store.write() as tx:
        tracking.followed_up(tx, id)
    return go(request, f"/app/postings/{id}")


@router.post("/app/postings/{id}/notes")
def keep_notes(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    typed = {key: form.text(key) for key in notes.FIELDS if key in form.fields}
    with store.write() as tx:
        has_changed = notes.keep(tx, id, typed, form.text("edition"))
    return go(request, f"/app/postings/{id}", "Saved." if has_changed else "Nothing changed.")


@router.post("/app/postings/{id}/replies")
def paste_reply(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    with store.write() as tx:
        is_new = replies.paste(tx, id, form.text("reply"))
    return go(
        request, f"/app/postings/{id}", "Added." if is_new else "You have this reply already."
    )


@router.post("/app/postings/{id}/replies/settle")
def settle_reply(request: Request, store: Store, form: Posted, id: str) -> Response:
    if_refused(request, lambda: one_posting(request, store, id))
    stage = form.text("stage")
    with store.write() as tx:
        replies.settle(tx, id, form.text("key"), stage, form.read("revision", int))
    return go(request, f"/app/postings/{id}", "Recorded." if stage else "")


@router.post("/app/postings/{id}/replies/remove")
def remove_reply(request: Request, store: Store, form: Posted, id: str) -> Response:
    with store.write() as tx:
        replies.remove(tx, id, form.text("key"))
    return go(request, f"/app/postings/{id}", "That reply is no longer kept here.")


@router.get("/app/postings/{id}/interview")
def interview_page(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        card = views.card(tx, id)
    if card.stage not in APPLIED:
        return go(request, f"/app/postings/{id}")
    return render(request, "interview.html", card=card)
