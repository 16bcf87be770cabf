"""Importing a spreadsheet, with the CVs that it names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring import attachments
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import CV_EMPTY, CV_TOO_LARGE
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import fold
from shortlist.hiring.intake import importing, sheet
from shortlist.hiring.intake.outcome import ignored_in_words
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.threads import rows

router = session.reviewer_router()

MAX_IMPORT_BYTES = 300 * 2**20
_DAY_FIRST = {"day": True, "month": False}


def _show(request: Request, store: Store, slug: str, **checked: Any) -> Response:
    with store.read() as tx:
        role = rows.role(tx, slug).file
    return render(
        request, "import.html", role=role, checked=checked, limit=MAX_IMPORT_BYTES // 2**20
    )


@router.get("/app/roles/{slug}/import")
def import_page(request: Request, store: Store, slug: str) -> Response:
    return _show(request, store, slug)


@router.post("/app/roles/{slug}/import", max_body_size=MAX_IMPORT_BYTES)
def import_sheet(request: Request, store: Store, me: SignedIn, slug: str, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store, slug))
    chosen = form.fields.get("file")
    if not isinstance(chosen, UploadFile) or not chosen.filename:
        raise Invalid({"file": "Choose the CSV file."})
    by_name = defaultdict(list)
    for file in form.fields.getlist("cvs"):
        if isinstance(file, UploadFile):
            by_name[_name(file.filename or "")].append(file)
    find = partial(_cv_file, by_name)

    def attached(typed: str) -> Attached:
        return attachments.read(find(typed))

    with store.read() as tx:
        role = importing.open_role(tx, slug)
    data = chosen.file.read(MAX_SHEET_BYTES + 1)
    read = sheet.read(data, role, find, _DAY_FIRST.get(form.text("first")), attached)
    if not read:
        raise Invalid({"file": "There is nobody under the headings."})
    _refuse_two_paths_to_one_name(read)
    ignored = sheet.ignored_columns(data, role)
    with store.read() as tx:
        known = importing.already_there(tx, slug, read, lambda row: files.upload(find(row.cv)))
    if form.text("dry_run"):
        by_number = {one.row.number: one for one in known}
        said = ignored_in_words(ignored) if ignored else ""
        return _show(request, store, slug, read=read, known=by_number, ignored=said)
    new = 0
    for row in read:
        cv = files.upload(find(row.cv))
        with store.write() as tx:
            new += importing.import_row(tx, slug, row, cv, by=me.name, open_file=attached)
    with store.write() as tx:
        done = importing.record(tx, slug, new, known, ignored, by=me.name).id
    return go(request, f"/app/roles/{slug}?imported={done}")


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
    """Or ada/cv.pdf and ben/cv.pdf would both get whichever was chosen."""
    paths: dict[str, str] = {}
    for row in read:
        if paths.setdefault(_name(row.cv), fold(row.cv)) != fold(row.cv):
            cause = "A CV in another folder has the same name. Give each file its own name."
            raise Invalid({f"Row {row.number}, cv": cause})


def _name(path: str) -> str:
    return fold(path.replace("\\", "/").rpartition("/")[2])
