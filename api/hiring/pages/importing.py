"""Importing a spreadsheet, with the CVs that it names."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring import attachments
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import CV_EMPTY, CV_TOO_LARGE, Upload
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import fold, scrubbed
from shortlist.hiring.intake import columns, importing, sheet
from shortlist.hiring.intake.outcome import ignored_in_words
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads import rows

router = session.reviewer_router()

MAX_IMPORT_BYTES = 300 * 2**20
_FIELD = 2**19  # A form's field holds a megabyte at most.
_DAY_FIRST = {"day": True, "month": False}


def _show(request: Request, store: Store, slug: str, data: bytes = b"", **checked: Any) -> Response:
    """With a sheet's `data`, it shows the step that matches its columns."""
    with store.read() as tx:
        role, applications = rows.role(tx, slug).file, importing.count(tx, slug)
    matching = _matching(data, role) if data else None
    return render(
        request,
        "import.html",
        role=role,
        applications=applications,
        checked=checked,
        matching=matching,
        limit=MAX_IMPORT_BYTES // 2**20,
    )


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
    by_name = defaultdict(list)
    for file in form.fields.getlist("cvs"):
        if isinstance(file, UploadFile):
            by_name[_name(file.filename or "")].append(file)
    find = partial(_cv_file, by_name)

    def cv_of(row: sheet.Row) -> Upload | None:
        return files.upload(find(row.cv)) if row.cv else None

    def attached(typed: str) -> Attached:
        return attachments.read(find(typed))

    with store.read() as tx:
        role = importing.open_role(tx, slug)
    read = sheet.read(data, role, find, _DAY_FIRST.get(form.text("first")), attached, chosen)
    if not read:
        raise Invalid({"file": "There is nobody under the headings."})
    _refuse_two_paths_to_one_name(read)
    ignored = sheet.ignored_columns(data, role, chosen)
    with store.read() as tx:
        known = importing.already_there(tx, slug, read, cv_of)
    if form.text("dry_run"):
        by_number = {one.row.number: one for one in known}
        said = ignored_in_words(ignored) if ignored else ""
        said = f"{said} {sheet.lacking_in_words(data, role, chosen)}".strip()
        return _show(request, store, slug, data, read=read, known=by_number, ignored=said)
    new = 0
    for row in read:
        cv = cv_of(row)
        with store.write() as tx:
            new += importing.import_row(tx, slug, row, cv, by=me.name, open_file=attached)
    with store.write() as tx:
        done = importing.record(tx, slug, new, known, ignored, by=me.name).id
    return go(request, f"/app/roles/{slug}?imported={done}")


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
        return file.file.read(MAX_SHEET_BYTES + 1)
    with suppress(ValueError):
        if data := b64decode("".join(form.texts("sheet"))):
            return data
    raise Invalid({"file": "Choose the spreadsheet."})


def _cv_file(by_name: Mapping[str, list[UploadFile]], typed: str) -> UploadFile:
    """A browser sends a file's name without its folder."""
    found = by_name.get(_name(typed), [])
    if len(found) != 1:
        how_many = "More than one" if found else "None"
        raise ValueError(f"{how_many} of the CVs that you chose is called “{typed}”.")
    if not 0 < (size := found[0].size or 0) <= MAX_BYTES:
        raise ValueError(CV_TOO_LARGE if size else CV_EMPTY)
    return found[0]


def _refuse_two_paths_to_one_name(read: Sequence[sheet.Row]) -> None:
    """A browser sends no folders, so ada/cv.pdf and ben/cv.pdf would get the same file."""
    paths: dict[str, str] = {}
    for row in read:
        if paths.setdefault(_name(row.cv), fold(row.cv)) != fold(row.cv):
            cause = "A CV in another folder has the same name. Give each file its own name."
            raise Invalid({f"Row {row.number}, cv": cause})


def _name(path: str) -> str:
    return fold(path.replace("\\", "/").rpartition("/")[2])
