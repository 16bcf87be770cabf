"""Importing a spreadsheet, with the CVs that it names."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import scrubbed
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import columns, importing, named_files, unpacking
from shortlist.hiring.intake.outcome import ignored_in_words
from shortlist.hiring.intake.sheet_import import SheetImport
from shortlist.hiring.roles.role_file import RoleFile

router = session.reviewer_router()

MAX_IMPORT_BYTES = 300 * 2**20
_FIELD = 2**19  # A form's field holds a megabyte at most.
DAY_FIRST = {"day": True, "month": False}


def _show(request: Request, store: Store, slug: str, data: bytes = b"", **checked: Any) -> Response:
    """With a sheet's `data`, it shows the step that matches its columns."""
    with store.read() as tx:
        role, applications = rows.role(tx, slug).file, importing.count(tx, slug)
    matching = _matching(data, role) if data else None
    values = {"role": role, "applications": applications, "checked": checked, "matching": matching}
    return render(request, "import.html", limit=MAX_IMPORT_BYTES // 2**20, **values)


@router.get("/app/roles/{slug}/import")
def import_page(request: Request, store: Store, slug: str) -> Response:
    return _show(request, store, slug)


@router.post("/app/roles/{slug}/import", max_body_size=MAX_IMPORT_BYTES)
def import_sheet(request: Request, store: Store, me: SignedIn, slug: str, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store, slug))
    data, chosen = _sheet_in(form), form.under("column")
    columns.table(data)
    if_refused(request, lambda: _show(request, store, slug, data))
    if form.text("match"):
        return _show(request, store, slug, data)
    find = named_files.among(uploaded(form, "cvs"))
    found = SheetImport(store, slug, data, find, DAY_FIRST.get(form.text("first")), chosen)
    if not found.rows:
        raise Invalid({"file": "There is nobody under the headings."})
    if form.text("dry_run"):
        by_number = {one.row.number: one for one in found.known}
        said = f"{ignored_in_words(found.ignored) if found.ignored else ''} {found.lacking}".strip()
        return _show(request, store, slug, data, read=found.rows, known=by_number, ignored=said)
    _, event_id = found.run(by=me.name)
    return go(request, f"/app/roles/{slug}?imported={event_id}")


def uploaded(form: Form, *fields: str) -> list[unpacking.Packed]:
    """The files in these fields, with each ZIP opened."""
    chosen = (file for field in fields for file in form.fields.getlist(field))
    packed = [
        one
        for file in chosen
        if isinstance(file, UploadFile) and file.filename
        for one in unpacking.listed(file.filename, file.file)
    ]
    unpacking.check_count(packed)
    return packed


def _matching(data: bytes, role: RoleFile) -> dict[str, Any]:
    table = columns.table(data)
    options = [("", "Not in this sheet")]
    for at, heading in enumerate(table.header):
        cells = (record[at] for record in table.records.values() if record[at : at + 1] > [""])
        sample = next(cells, "")
        if heading or sample:
            words = f"{heading or f'Column {at + 1}'}: {sample or 'empty'}"
            options.append((f"#{at + 1}", scrubbed(words)[:70]))
    # A browser forgets a file between two pages, so the page carries the sheet itself.
    carried = b64encode(data).decode()
    return {
        "rows": len(table.records),
        "labels": columns.labels(role),
        "options": options,
        "suggested": {key: f"#{at + 1}" for key, at in columns.suggested(table, role).items()},
        "carried": [carried[at : at + _FIELD] for at in range(0, len(carried), _FIELD)],
    }


def _sheet_in(form: Form) -> bytes:
    if isinstance(file := form.fields.get("file"), UploadFile) and file.filename:
        if file.filename.lower().endswith(".zip"):
            cause = "Give a ZIP to Add applicants, which reads the sheet in it too."
            raise Invalid({"file": cause})
        return file.file.read(MAX_SHEET_BYTES + 1)
    with suppress(ValueError):
        if data := b64decode("".join(form.texts("sheet"))):
            return data
    raise Invalid({"file": "Choose the spreadsheet."})
