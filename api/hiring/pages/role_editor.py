"""Creating and changing a role. A change that screens anyone again is priced first."""

import hashlib
from datetime import timedelta
from typing import Any

from fastapi import Request, Response
from starlette.datastructures import FormData

from api.engine.access import Store
from api.engine.pages import cookies, session
from api.engine.pages.forms import Form, Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.pages import draft_changes, role_draft
from api.hiring.pages.public import show
from api.hiring.pages.role_draft import LISTS, Draft, rows, with_rows
from shortlist.engine import installation, reviewers
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.engine.text import scrubbed
from shortlist.hiring.applications import rows as stored
from shortlist.hiring.careers import company
from shortlist.hiring.careers.privacy_notice import cv_reader
from shortlist.hiring.role_changes import editing
from shortlist.hiring.role_changes.role_warnings import NO_PRIVACY_NOTICE
from shortlist.hiring.role_drafts import jobs
from shortlist.hiring.roles import role_file
from shortlist.hiring.roles.role_file import WEEKDAYS, RoleFile
from shortlist.hiring.roles.tables import Role

router = session.reviewer_router()

_BUTTONS = ("csrf", "add", "remove", "edit", "agreed", "do", "template", "cvs")
_EXISTS = "This role is there already, just as you typed it. No second one was made."
# Each time that the editor is opened, it gets an id. This cookie has the id that saved last, and
# the digest of what it saved. So someone who saves, presses Back and saves again is not told of a
# conflict with their own save, while a second tab, which has another id, is.
_LAST_SAVE = cookies.Cookie("last_save", timedelta(days=1))


@router.get("/app/new-role")
def new_role_page(request: Request, store: Store, like: Word = "", example: Word = "") -> Response:
    """Starts empty, or as a copy of the role `like`, or of the example."""
    chosen = {"like": like, "example": example}
    with store.read() as tx:
        template, employer = _template(tx, chosen), company.look(tx).name
        language = company.language(tx)
    draft = role_draft.copy_of(template) if template else role_draft.empty()
    if not like:
        draft |= {"title": "", "employer": employer, "description": "", "language": language}
        draft |= {f"working_days.{day}": "yes" for day in WEEKDAYS[:5]}
    return editor(request, None, draft | chosen, guess_zone=not like)


@router.get("/app/roles/{slug}/edit")
def edit_role_page(request: Request, store: Store, slug: str) -> Response:
    with store.read() as tx:
        file = stored.role(tx, slug).file
    opened = {"based_on": _digest(file), "opening": new_id()}
    return editor(request, slug, role_draft.draft_of(file) | opened)


@router.post("/app/new-role")
def create_role(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    return _submit(request, store, me, form, None)


@router.post("/app/roles/{slug}/edit")
def change_role(request: Request, store: Store, me: SignedIn, form: Posted, slug: str) -> Response:
    with store.read() as tx:
        stored.role(tx, slug)
    return _submit(request, store, me, form, slug)


def _submit(request: Request, store: Store, me: Reviewer, form: Form, slug: str | None) -> Response:
    draft = typed_in(form)
    if any(button in form.fields for button in ("add", "remove", "edit")):
        return _with_row_changed(request, slug, draft, form)
    if form.text("do"):
        return _without_saving(request, store, me, form, slug)
    draft = role_draft.without_empty_rows(draft)
    if_refused(request, lambda: editor(request, slug, draft))
    agreed = form.optional("agreed", float)
    with store.read() as tx:
        if slug and (current := _digest(stored.role(tx, slug).file)) != draft.get("based_on"):
            # Whatever was agreed to was a change to the role as it stood before.
            agreed = None
            if _LAST_SAVE.read(request) == [draft.get("opening"), current]:
                draft["based_on"] = current
        file = _file(tx, slug, draft)
        preview = editing.preview(tx, file)

    def show_preview(shown: editing.Preview) -> Response:
        values = {"file": file, "draft": draft, "slug": slug, "preview": shown}
        names_nobody = not (shown.route_changes or shown.may_change)
        return render(request, "role_preview.html", may_be_kept=names_nobody, **values)

    if not preview.is_new and not preview.changes:
        message = "Nothing differed, so nothing was changed." if slug else _EXISTS
        return go(request, f"/app/roles/{file.slug}", message)
    # The role's own page, which comes next, goes on warning of a missing notice.
    warns = any(warning != NO_PRIVACY_NOTICE for warning in preview.warnings)
    if agreed is None and (preview.needs_confirming or warns):
        return show_preview(preview)
    with store.write() as tx:
        made = editing.apply(tx, _file(tx, slug, draft, lock=True), by=me.name)
        if not made.max_cost_usd <= (agreed or 0):
            if_refused(request, lambda: show_preview(made))
            raise Conflict("More people are now affected, so the price has risen. Check it again.")
        if made.is_new:
            jobs.hand_to_new_role(tx, file.slug, me)
    where = "and on the job list" if file.listed else "to anyone who has its link"
    message = f"The role is open, {where}." if made.is_new else "Saved."
    response = go(request, f"/app/roles/{file.slug}", message)
    if slug:
        _LAST_SAVE.write(request, response, [draft.get("opening"), _digest(file)])
    return response


def _without_saving(
    request: Request, store: Store, me: Reviewer, form: Form, slug: str | None
) -> Response:
    draft = typed_in(form)
    if_refused(request, lambda: editor(request, slug, draft))
    if form.text("do") == "draft":
        with store.write() as tx:
            advert, cap = draft.get("description", ""), draft_changes.cap_of(draft)
            job = jobs.ask_for_draft(tx, advert, by=me, slug=slug, editor=draft, cap=cap)
            return go(request, f"/app/drafts/{job.id}")
    if form.text("do") == "template":
        if not form.text("template"):
            raise Invalid({"template": "Choose a template."})
        template = role_file.template(form.text("template"))
        filled = draft_changes.with_template(draft, template)
        return editor(request, slug, filled, template=template)
    draft = role_draft.without_empty_rows(draft)
    with store.read() as tx:
        before, reader = stored.role(tx, slug).file if slug else None, cv_reader(tx)
    role = draft_changes.advert_of(draft, before)
    values = {"role": role, "posting": None, "reader": reader, "previewed": draft}
    # The form on the advert must not be filled from the editor's fields.
    return show(request, store, "job.html", may_be_kept=True, typed=Form(), **values)


def typed_in(form: Form) -> Draft:
    return {name: form.text(name) for name in form.fields if name not in _BUTTONS}


def _template(tx: Tx, draft: Draft) -> RoleFile | None:
    if like := draft.get("like"):
        return stored.role(tx, scrubbed(like)).file
    return role_file.template("developer") if draft.get("example") else None


def _file(tx: Tx, slug: str | None, draft: Draft, *, lock: bool = False) -> RoleFile:
    if slug is None:
        file = role_draft.file_of(draft, None, _template(tx, draft))
        if (there := tx.get(Role, file.slug)) and there.file != file:
            cause = (
                f"A role is already at /jobs/{file.slug}. To change it, edit it under Roles. "
                "To make a second, give this one its own name."
            )
            raise Invalid({"slug": cause})
        return file
    before = (stored.lock_role if lock else stored.role)(tx, slug).file
    file = role_draft.file_of(draft, before)
    if file != before and draft.get("based_on") != _digest(before):
        draft["based_on"] = _digest(before)
        raise Conflict(
            "This role was changed elsewhere since you opened it. What you typed is below. "
            "Saving it again replaces that change."
        )
    return file


def _with_row_changed(request: Request, slug: str | None, draft: Draft, form: Form) -> Response:
    focus = None
    for name in LISTS:
        numbered = enumerate(rows(draft, name), 1)
        kept = [row for n, row in numbered if form.text("remove") != f"{name}[{n}]"]
        if form.text("add") == name:
            kept.append({"key": ""})
            focus = f"{name}[{len(kept)}]"
        draft = with_rows(draft, name, kept)
    return editor(request, slug, draft, focus=focus)


def editor(request: Request, slug: str | None, draft: Draft, **more: Any) -> Response:
    request.state.form = Form(FormData(draft))
    counts = {name: len(rows(draft, name)) for name in LISTS}
    with request.app.state.database.read() as tx:
        spent = jobs.spent(tx, slug, request.state.reviewer)
        values: dict[str, Any] = {"can_draft": installation.has_a_model(tx), "spent": spent}
        values["hosts"] = {one.email: one.name for one in reviewers.present(tx)}
    values |= {"focus": None, "guess_zone": False, "template": None, "job": None} | more
    return render(request, "role_editor.html", may_be_kept=True, slug=slug, counts=counts, **values)


def _digest(file: RoleFile) -> str:
    return hashlib.sha256(file.model_dump_json().encode()).hexdigest()
