"""Creating and changing a role. A change that screens anyone again is priced first."""

import hashlib
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import FormData

from api.access import Store
from api.pages import role_draft, session
from api.pages.forms import Form, Posted
from api.pages.queue import Word
from api.pages.render import go, if_refused, render
from api.pages.role_draft import CRITERIA, LISTS, Draft, rows, with_rows
from api.pages.session import SignedIn
from shortlist.errors import Conflict, Invalid
from shortlist.operations import roles
from shortlist.screening import role_file
from shortlist.screening.role_file import RoleFile
from shortlist.store import rows as stored
from shortlist.store.database import Tx
from shortlist.store.tables import Role

router = session.reviewer_router()

_BUTTONS = ("csrf", "add", "remove", "edit", "agreed")


@router.get("/app/new-role")
def new_role_page(request: Request, store: Store, like: Word = "") -> Response:
    """Starts as a copy of the role `like`, or of the example."""
    with store.read() as tx:
        model = stored.role(tx, like).file if like else None
    draft = role_draft.draft_of(model or role_file.from_toml(role_file.example().encode()))
    blank = ["slug"] if model else ["slug", "title", "employer", "description"]
    # The model sees a criterion's key, so the example's must not outlive a change of title.
    blank += [name for name in draft if name.startswith(CRITERIA) and name.endswith(".key")]
    return _editor(request, None, draft | dict.fromkeys(blank, ""), is_example=not model)


@router.get("/app/roles/{slug}/edit")
def edit_role_page(request: Request, store: Store, slug: str) -> Response:
    with store.read() as tx:
        file = stored.role(tx, slug).file
    return _editor(request, slug, role_draft.draft_of(file) | {"based_on": _digest(file)})


@router.post("/app/new-role")
def create_role(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    return _submit(request, store, me.name, form, None)


@router.post("/app/roles/{slug}/edit")
def change_role(request: Request, store: Store, me: SignedIn, form: Posted, slug: str) -> Response:
    with store.read() as tx:
        stored.role(tx, slug)
    return _submit(request, store, me.name, form, slug)


def _submit(request: Request, store: Store, by: str, form: Form, slug: str | None) -> Response:
    draft = {name: form.text(name) for name in form.fields if name not in _BUTTONS}
    if any(button in form.fields for button in ("add", "remove", "edit")):
        return _with_row_changed(request, slug, draft, form)
    draft = role_draft.without_empty_rows(draft)
    if_refused(request, lambda: _editor(request, slug, draft))
    agreed = form.optional("agreed", float)
    with store.read() as tx:
        file = _file(tx, slug, draft)
        preview = roles.preview(tx, file)

    def show_preview(shown: roles.Preview) -> Response:
        values = {"file": file, "draft": draft, "slug": slug}
        return render(request, "role_preview.html", preview=shown, **values)

    if not preview.is_new and not preview.changes:
        return go(request, f"/app/roles/{file.slug}", "Nothing differed, so nothing was changed.")
    if agreed is None and (preview.needs_confirming or preview.warnings):
        return show_preview(preview)
    with store.write() as tx:
        made = roles.apply(tx, _file(tx, slug, draft, lock=True), by=by)
        if not made.max_cost_usd <= (agreed or 0):
            if_refused(request, lambda: show_preview(made))
            raise Conflict("More people are now affected, so the price has risen. Check it again.")
    message = "The role is open, and on the job list." if made.is_new else "Saved."
    return go(request, f"/app/roles/{file.slug}", message)


def _file(tx: Tx, slug: str | None, draft: Draft, *, lock: bool = False) -> RoleFile:
    if slug is None:
        file = role_draft.file_of(draft, None)
        if tx.get(Role, file.slug):
            raise Invalid({"slug": f"Another role is at /jobs/{file.slug}. Give this one its own."})
        return file
    before = (stored.lock_role if lock else stored.role)(tx, slug).file
    if draft.get("based_on") != _digest(before):
        draft["based_on"] = _digest(before)
        raise Conflict(
            "Someone has changed this role since you opened it. What you typed is below. "
            "Saving it again replaces their change."
        )
    return role_draft.file_of(draft, before)


def _with_row_changed(request: Request, slug: str | None, draft: Draft, form: Form) -> Response:
    focus = None
    for name in LISTS:
        numbered = enumerate(rows(draft, name), 1)
        kept = [row for n, row in numbered if form.text("remove") != f"{name}[{n}]"]
        if form.text("add") == name:
            kept.append({"key": ""})
            focus = f"{name}[{len(kept)}]"
        draft = with_rows(draft, name, kept)
    return _editor(request, slug, draft, focus=focus)


def _editor(request: Request, slug: str | None, draft: Draft, **more: Any) -> Response:
    request.state.form = Form(FormData(draft))
    counts = {name: len(rows(draft, name)) for name in LISTS}
    values = {"focus": None, "is_example": False} | more
    page = render(request, "role_editor.html", slug=slug, counts=counts, **values)
    # It holds nothing of applicants, and a browser cannot go Back to a post that it may not keep.
    if request.method == "POST":
        page.headers["Cache-Control"] = "private, no-cache"
    return page


def _digest(file: RoleFile) -> str:
    return hashlib.sha256(file.model_dump_json().encode()).hexdigest()
