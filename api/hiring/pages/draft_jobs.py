"""The pages of draft jobs: asking for a trial, waiting for the worker, and the result."""

from fastapi import Request, Response
from starlette.datastructures import UploadFile

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted, Word
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.pages import draft_changes, role_draft
from api.hiring.pages.role_editor import editor, typed_in
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import Upload
from shortlist.engine import installation
from shortlist.engine.errors import Invalid
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.text import file_name
from shortlist.hiring.applications import rows
from shortlist.hiring.role_drafts import jobs
from shortlist.hiring.role_drafts.request import Drafted
from shortlist.hiring.role_drafts.tables import Purpose
from shortlist.hiring.role_drafts.tried import cvs_in
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring.trial import Trial

router = session.reviewer_router()

# Twice what is allowed, so that most refusals can still show the editor with what was typed.
_MOST_BYTES = 2 * jobs.MOST_CVS * MAX_BYTES


@router.post("/app/new-role/try", max_body_size=_MOST_BYTES)
def try_new_role(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    return _try(request, store, me, form, None)


@router.post("/app/roles/{slug}/edit/try", max_body_size=_MOST_BYTES)
def try_role(request: Request, store: Store, me: SignedIn, form: Posted, slug: str) -> Response:
    return _try(request, store, me, form, slug)


@router.get("/app/drafts/{id}")
def draft_job_page(
    request: Request, store: Store, me: SignedIn, id: str, as_it_was: Word = ""
) -> Response:
    with store.read() as tx:
        job, has_a_worker = jobs.own(tx, id, me), installation.has_a_worker(tx)
        cost = jobs.cost(tx, job)
    draft = job.editor
    # `job.role` is also set once a new role has been saved, so it cannot say which editor this
    # came from. Only the editor of a role that already existed has the field `based_on`.
    slug = job.role if "based_on" in draft else None
    if as_it_was:
        return editor(request, slug, draft)
    if not job.finished:
        return render(request, "draft_job.html", job=job, has_a_worker=has_a_worker)
    if job.problem:
        return editor(request, slug, draft, job=job, cost_usd=cost)
    if job.purpose is Purpose.TRIAL:
        trials = [Trial.model_validate(one.outcome) for one in cvs_in(job)]
        tried = role_file.as_stored(job.given)
        return editor(request, slug, draft, job=job, cost_usd=cost, trials=trials, tried=tried)
    drafted = Drafted.model_validate(job.result)
    filled = draft_changes.with_drafted(draft, drafted)
    return editor(request, slug, filled, job=job, cost_usd=cost, drafted=drafted)


def _try(request: Request, store: Store, me: Reviewer, form: Form, slug: str | None) -> Response:
    with store.read() as tx:
        before = rows.role(tx, slug).file if slug else None
    draft = role_draft.without_empty_rows(typed_in(form))
    if_refused(request, lambda: editor(request, slug, draft))
    role = draft_changes.rubric_of(draft, before)
    chosen = [one for one in form.fields.getlist("cvs") if isinstance(one, UploadFile)]
    cvs = [_cv(one) for one in chosen[: jobs.MOST_CVS + 1] if one.filename]
    with store.write() as tx:
        job = jobs.ask_for_trial(tx, role, cvs, by=me, slug=slug, editor=draft)
        return go(request, f"/app/drafts/{job.id}")


def _cv(file: UploadFile) -> Upload:
    try:
        return files.upload(file)
    except Invalid as error:
        cause = f"{file_name(file.filename or '')}: {error.fields['cv']}"
        raise type(error)({"cvs": cause}) from None
