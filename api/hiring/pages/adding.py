"""Adding applicants from their CVs alone, and confirming whose each one is."""

from collections import Counter
from contextlib import suppress

from fastapi import Request, Response

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Form, Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from api.hiring.pages.importing import DAY_FIRST, MAX_IMPORT_BYTES, uploaded
from shortlist.engine import installation
from shortlist.engine.errors import Conflict, Invalid, NotFound
from shortlist.engine.store.columns import new_id
from shortlist.engine.text import counted, scrubbed
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import arrivals, importing, sheet_import, unpacking
from shortlist.hiring.intake.arrivals import Added

router = session.reviewer_router()

# Confirming this many takes seconds, and no proxy gives up on the request.
_MOST_LISTED = 200
_DISCARD = "-"  # No role's slug starts so.


def _show(request: Request, store: Store, slug: str | None) -> Response:
    with store.read() as tx:
        if slug:
            rows.role(tx, slug)
        progress = arrivals.progress(tx, slug)
        is_read = progress.read == progress.total
        waiting = arrivals.waiting(tx, slug, _MOST_LISTED) if is_read else []
        has_a_worker = installation.has_a_worker(tx)
    listed = [(one, arrivals.doubt(one)) for one in waiting]
    return render(
        request,
        "adding.html",
        slug=slug,
        progress=progress,
        listed=sorted(listed, key=lambda pair: pair[1] is None),
        has_a_worker=has_a_worker,
        limit=MAX_IMPORT_BYTES // 2**20,
        DISCARD=_DISCARD,
    )


@router.get("/app/roles/{slug}/add")
def add_page(request: Request, store: Store, slug: str) -> Response:
    return _show(request, store, slug)


@router.get("/app/arrivals")
def unplaced_page(request: Request, store: Store) -> Response:
    return _show(request, store, None)


@router.get("/app/arrivals/{id}/cv")
def arrival_file(store: Store, id: str) -> Response:
    with store.read() as tx:
        cv = arrivals.file_of(tx, id)
    return files.download(cv.filename, cv.data)


@router.post("/app/roles/{slug}/add", max_body_size=MAX_IMPORT_BYTES)
def add_files(request: Request, store: Store, me: SignedIn, slug: str, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store, slug))
    with store.read() as tx:
        importing.open_role(tx, slug)
    if not (packed := uploaded(form, "files", "folder")):
        raise Invalid({"files": "Choose at least one CV, or a folder or a ZIP that holds one."})
    day_first = DAY_FIRST.get(form.text("first"))
    with_sheet, packed = sheet_import.of_bundle(store, slug, packed, day_first)
    said = []
    if with_sheet:
        _, event_id = with_sheet.run(by=me.name)
        if not packed:
            return go(request, f"/app/roles/{slug}?imported={event_id}", with_sheet.lacking)
        said = [f"Imported the spreadsheet’s {counted(len(with_sheet.rows), 'row')}."]
        said += filter(None, [with_sheet.lacking])
    batch, there = new_id(), 0
    for piece in (piece for one in packed for piece in unpacking.pieces(one)):
        with store.write() as tx:
            arrival = arrivals.draft(tx, batch, slug, piece)
            is_known = arrivals.has_file(tx, slug, arrival.digest)
            if is_known or arrivals.keep(tx, arrival, piece.data) is not arrival:
                there += 1
    with store.write() as tx:
        arrivals.SUBJECT.wake(tx, batch, "added")
    said += arrivals.in_words({Added.ALREADY_THERE: there})
    return go(request, f"/app/roles/{slug}/add", " ".join(said))


@router.post("/app/roles/{slug}/add/confirm")
def confirm_for_role(
    request: Request, store: Store, me: SignedIn, form: Posted, slug: str
) -> Response:
    if_refused(request, lambda: _show(request, store, slug))
    said = _confirm(store, form, me.name)
    with store.read() as tx:
        is_done = not arrivals.progress(tx, slug).total
    return go(request, f"/app/roles/{slug}" + ("" if is_done else "/add"), said)


@router.post("/app/arrivals")
def confirm_unplaced(request: Request, store: Store, me: SignedIn, form: Posted) -> Response:
    if_refused(request, lambda: _show(request, store, None))
    return go(request, "/app/arrivals", _confirm(store, form, me.name))


def _confirm(store: Store, form: Form, by: str) -> str:
    """Each CV stands alone, so one that is refused keeps no other waiting."""
    done: Counter[str] = Counter()
    problems: dict[str, str] = {}
    for id, choice in form.under("do").items():
        name, email = form.text(f"name.{id}"), form.text(f"email.{id}")
        # One that is no longer there was dealt with in another tab, or by a second tap.
        try:
            with suppress(NotFound), store.write() as tx:
                if choice == _DISCARD or form.text("discard_all"):
                    done[_DISCARD] += 1 if arrivals.discard(tx, scrubbed(id)) else 0
                elif choice and name.strip() and email.strip():
                    arrival_id, slug = scrubbed(id), scrubbed(choice)
                    done[arrivals.confirm(tx, arrival_id, slug, name=name, email=email, by=by)] += 1
        except Invalid as error:
            problems |= {f"{field}.{id}": cause for field, cause in error.fields.items()}
        except Conflict as error:
            problems[f"do.{id}"] = str(error)
    if problems:
        raise Invalid(problems)
    said = arrivals.in_words(done)
    said += [f"Discarded {counted(done[_DISCARD], 'file')}."] if done[_DISCARD] else []
    said += ["Nobody is mailed until you release them."] if done[Added.NEW] else []
    return " ".join(said) or "Nothing was changed."
