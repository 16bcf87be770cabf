"""Importing a spreadsheet, with the CVs that it names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api import files
from api.access import Store
from api.pages import session
from api.pages.forms import Posted
from api.pages.render import go, if_refused, render
from api.pages.session import SignedIn
from shortlist.cv.reading import MAX_BYTES
from shortlist.errors import Conflict, Invalid
from shortlist.importing import sheet
from shortlist.operations.applying import CV_TOO_LARGE
from shortlist.operations.importing import import_row
from shortlist.store import rows
from shortlist.text import counted, fold

router = session.reviewer_router()

MAX_IMPORT_BYTES = 300 * 2**20
_DAY_FIRST = {"day": True, "month": False}


def _show(request: Request, store: Store, slug: str, read: Sequence[sheet.Row] = ()) -> Response:
    with store.read() as tx:
        role = rows.role(tx, slug).file
    return render(request, "import.html", role=role, read=read, limit=MAX_IMPORT_BYTES // 2**20)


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
    with store.read() as tx:
        role = rows.role(tx, slug)
    if role.closed_at:
        raise Conflict("This role is closed. Reopen it before you import.")
    data = chosen.file.read(sheet.MAX_SHEET_BYTES + 1)
    read = sheet.read(data, role.file, find, _DAY_FIRST.get(form.text("first")))
    if not read:
        raise Invalid({"file": "There is nobody under the headings."})
    _refuse_two_paths_to_one_name(read)
    if form.text("dry_run"):
        return _show(request, store, slug, read)
    new = 0
    for row in read:
        cv = files.upload(find(row.cv))
        with store.write() as tx:
            new += import_row(tx, slug, row, cv, by=me.name)
    message = f"Imported {counted(new, 'application')}."
    if known := len(read) - new:
        message += f" {counted(known, 'was', 'were')} already there."
    return go(request, f"/app/roles/{slug}", message)


def _cv_file(by_name: Mapping[str, list[UploadFile]], typed: str) -> UploadFile:
    """A browser sends a file's name without its folder."""
    found = by_name.get(_name(typed), [])
    if len(found) != 1:
        how_many = "More than one" if found else "None"
        raise ValueError(f"{how_many} of the CVs that you chose is called “{typed}”.")
    if (found[0].size or 0) > MAX_BYTES:
        raise ValueError(CV_TOO_LARGE)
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
