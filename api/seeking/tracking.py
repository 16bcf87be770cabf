"""Serves the board of applications, the forms that record them, and the saved answers."""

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
from shortlist.seeking.pursuits import correcting, proposing, saved_answers, sheet, tracking, views
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Stage

router = session.reviewer_router()


@router.get("/app/applications")
def board(request: Request, store: Store) -> Response:
    with store.read() as tx:
        if rows.search_if_any(tx) is None:
            return go(request, "/app/search")
        tracked, funnel = views.board(tx), views.funnel(tx)
    return render(request, "applications.html", tracked=tracked, funnel=funnel)


@router.get("/app/applications.csv")
def as_a_sheet(store: Store) -> Response:
    with store.read() as tx:
        return download("applications.csv", sheet.spreadsheet(tx), "text/csv")


@router.get("/app/applications/record")
def record_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        if rows.search_if_any(tx) is None:
            return go(request, "/app/search")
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
        raise Invalid({"file": "Choose a CSV file."})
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


@router.get("/app/answers")
def answers_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        if (search := rows.search_if_any(tx)) is None:
            return go(request, "/app/search")
        saved = [dict(one) for one in saved_answers.from_cards(tx)]
    return render(request, "answers.html", saved=saved, from_file=search.file.answers)


@router.post("/app/answers/forget")
def forget_answer(request: Request, store: Store, form: Posted) -> Response:
    with store.write() as tx:
        proposing.forget_answer(tx, form.read("id", str))
    return go(request, "/app/answers", "That answer is no longer saved.")
