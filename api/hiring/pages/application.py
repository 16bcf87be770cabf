"""One application: its card and timeline, and all that a reviewer can do about it."""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from api.engine import files
from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import ENDS_WITH_A_CV, Posted, Word
from api.engine.pages.render import go, if_refused, inside, render
from api.engine.pages.session import SignedIn
from api.hiring import attachments
from api.hiring.rights import needs
from shortlist.cv.reader import Reader
from shortlist.engine.durations import Duration
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Line, Prose
from shortlist.hiring.applications import ledger, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import details_of
from shortlist.hiring.applications.stages import Decision
from shortlist.hiring.intake import amendments, considering
from shortlist.hiring.interviews import hosts, scorecards
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.retention import holds
from shortlist.hiring.review import interventions, tags, timeline, undo_rule, verdicts
from shortlist.hiring.review.application import application_view
from shortlist.hiring.review.queue import card
from shortlist.hiring.team.access import Right

router = session.reviewer_router()

_DECIDED = {
    Decision.INVITE: "Invited. The mail goes in {}.",
    Decision.ADVANCE: "Advanced. The invite goes in {}.",
    Decision.DECLINE: "Declined. The mail goes in {}.",
    Decision.HIRE: "Marked as hired. No mail goes: tell them yourself. You can undo this for {}.",
}
# It starts a process only when asked for a picture, and that process ends when it is idle.
_READER = Reader()
atexit.register(_READER.close)


@router.get("/app/applications/{id}")
@needs(Right.READ)
def application_page(request: Request, store: Store, id: str, draft: Word = "") -> Response:
    with store.read() as tx:
        shown, story = card(tx, application_view(tx, id)), timeline.timeline(tx, id)
        application = rows.application(tx, id)
        cards = scorecards.seen_by(tx, id, request.state.reviewer)
        next_hosts = hosts.named(tx, rows.role(tx, application.role).file, application.round + 1)
    values = {"card": shown, "timeline": story, "application": application, "scorecards": cards}
    return render(request, "application.html", draft=draft, next_hosts=next_hosts, **values)


@router.get("/app/applications/{id}/cv")
@needs(Right.READ)
def original_cv(store: Store, id: str, cv_id: Word = "") -> Response:
    with store.read() as tx:
        cv, data = timeline.cv_file(tx, id, cv_id or None)
    return files.download(cv.filename, data)


@router.get("/app/applications/{id}/cv.png")
@needs(Right.READ)
def picture_of_cv(store: Store, id: str, cv_id: Word = "") -> Response:
    """A picture can run no script and follow no link, and a phone shows it as well as a laptop."""
    with store.read() as tx:
        _, data = timeline.cv_file(tx, id, cv_id or None)
    if (png := _READER.draw(data)) is None:
        raise NotFound("This file cannot be shown. Download the original.")
    return Response(png, media_type="image/png")


@router.get("/app/applications/{id}/files/{file_id}")
@needs(Right.READ)
def attached_file(store: Store, id: str, file_id: str) -> Response:
    with store.read() as tx:
        return files.download(*timeline.attachment(tx, id, file_id))


@dataclass
class _Change:
    """A reviewer's change to one application. A refusal shows the application as it now is."""

    request: Request
    store: Store
    me: SignedIn
    form: Posted
    id: str

    @contextmanager
    def writing(self) -> Iterator[Tx]:
        if_refused(self.request, lambda: application_page(self.request, self.store, self.id))
        with self.store.write() as tx:
            yield tx

    @contextmanager
    def writing_as_seen(self) -> Iterator[Tx]:
        """For a change that would mean something else had the application moved on."""
        with self.writing() as tx:
            application, _ = rows.lock_application_and_role(tx, self.id)
            moves.require_revision(application, self.form.read("revision", int))
            yield tx

    def done(
        self, message: str, to: str = "back", undo: int | None = None, *, mails: bool = False
    ) -> Response:
        page = inside(self.form.text(to), f"/app/applications/{self.id}")
        return go(self.request, page, message, about=self.id, undo=undo, mails=mails)


Change = Annotated[_Change, Depends()]


@router.post("/app/applications/{id}/verdict")
@needs(Right.DECIDE)
def verdict(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        decision = form.read("decision", Decision, "Choose a verdict.")
        paragraph = form.read("paragraph", Prose)
        if not form.text("paragraph_checked"):
            _refuse_paragraph_of_another_verdict(tx, id, decision, paragraph)
        application = verdicts.decide(
            tx,
            id,
            by=me,
            decision=decision,
            revision=form.read("revision", int),
            note=form.read("note", Prose),
            paragraph=paragraph,
            total=form.optional("total", int, "Give the total as a whole number."),
        )
        window = rows.role(tx, application.role).file.timing.undo_window
    said = _DECIDED[decision].format(window.in_words)
    return change.done(said, "next", undo=application.revision, mails=decision is not Decision.HIRE)


def _refuse_paragraph_of_another_verdict(tx: Tx, id: str, decision: Decision, text: str) -> None:
    """An undo puts its paragraph back in the form, where a phone shows it far below the buttons."""
    last = undo_rule.latest(tx, rows.application(tx, id))
    is_restored = last and last.undone_at and last.paragraph == text
    if last and is_restored and decision not in (last.decision, Decision.HIRE):
        why = f"This was written with the verdict “{last.decision}”, which was undone."
        raise Invalid({"paragraph": f"{why} Check that it still fits, and decide again."})


@router.post("/app/applications/{id}/undo")
@needs(Right.DECIDE)
def undo(change: Change, me: SignedIn, id: str) -> Response:
    with change.writing() as tx:
        verdicts.undo(tx, id, by=me, revision=change.form.read("revision", int))
    return change.done("The verdict is undone, and no mail went.")


@router.post("/app/applications/{id}/notes")
@needs(Right.NOTE)
def note(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        # What an undo has put back in the form is not lost, since the page shows it again.
        last = undo_rule.latest(tx, rows.application(tx, id))
        undone = last if last and last.undone_at else None
        if form.text("total").strip() not in ("", undone and str(undone.total)):
            raise Invalid({"total": "Your own total goes with a verdict. Give one, or clear this."})
        if form.read("paragraph", Prose) not in ("", undone and undone.paragraph):
            raise Invalid({"paragraph": "This goes with a verdict. Give one, or clear this."})
        interventions.add_note(tx, id, form.read("note", Prose), by=me.name)
    return change.done("Your note is saved.")


@router.post("/app/applications/{id}/tags")
@needs(Right.DECIDE)
def tag(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    """Its button says whether to add or remove, so a second tap changes nothing."""
    with change.writing() as tx:
        (tags.remove if form.text("remove") else tags.add)(tx, id, form.text("tag"), by=me.name)
    return change.done("")


@router.post("/app/applications/{id}/extend")
@needs(Right.DECIDE)
def extend(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing_as_seen() as tx:
        length = form.read("length", Duration)
        interventions.extend(tx, id, length, by=me.name)
    return change.done(f"The deadline is extended by {length.in_words}.")


@router.post("/app/applications/{id}/withdraw")
@needs(Right.DECIDE)
def withdraw(change: Change, me: SignedIn, id: str) -> Response:
    with change.writing_as_seen() as tx:
        interventions.withdraw(tx, id, by=me.name)
    return change.done("Marked as withdrawn.")


@router.post("/app/applications/{id}/reopen")
@needs(Right.DECIDE)
def reopen(change: Change, me: SignedIn, id: str) -> Response:
    with change.writing_as_seen() as tx:
        interventions.reopen(tx, id, by=me.name)
    return change.done("Reopened.")


@router.post("/app/applications/{id}/retry")
@needs(Right.DECIDE)
def retry(change: Change, me: SignedIn, id: str) -> Response:
    with change.writing() as tx:
        interventions.retry_scoring(tx, id, by=me.name)
    return change.done("Scoring is being tried again.")


@router.post("/app/applications/{id}/name")
@needs(Right.DECIDE)
def correct_name(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        differed = amendments.correct_name(tx, id, form.text("name"), by=me.name)
    return change.done("The name is corrected." if differed else "Nothing differed.")


@router.post("/app/applications/{id}/address")
@needs(Right.DECIDE)
def address(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        rows.lock_role(tx, rows.application(tx, id).role)
        moves.require_revision(rows.lock_application(tx, id), form.read("revision", int))
        application = amendments.correct_address(tx, id, form.text("email"), by=me.name)
        waiting = ledger.unsettled(tx, application)
        resent = [mail.kind for mail in waiting if details_of(mail).resent]
    goes = f"The {resent[0]} mail is being sent to it." if resent else "No mail goes."
    said = f"The address is saved. {goes} Links to the earlier one no longer work."
    return change.done(said, mails=bool(resent))


@router.post("/app/applications/{id}/amend", max_body_size=ENDS_WITH_A_CV)
@needs(Right.DECIDE)
def amend(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing_as_seen() as tx:
        seen = form.read("revision", int)
        answers, person_only = attachments.corrections(form), bool(form.text("person_only"))
        application = amendments.amend(
            tx, id, answers=answers, cv=form.cv(), person_only=person_only, by=me.name
        )
    if application.revision == seen:
        return change.done("Nothing differed.")
    return change.done("Changed, and being screened again." if application.step else "Changed.")


@router.post("/app/applications/{id}/flags/{flag}/clear")
@needs(Right.DECIDE)
def clear_flag(change: Change, me: SignedIn, id: str, flag: Flag) -> Response:
    with change.writing() as tx:
        interventions.clear_flag(tx, id, flag, by=me.name)
    return change.done("Marked as seen to.")


@router.post("/app/applications/{id}/mails/{mail_id}/resend")
@needs(Right.DECIDE)
def resend(change: Change, me: SignedIn, mail_id: str) -> Response:
    with change.writing() as tx:
        resending.resend(tx, mail_id, by=me.name)
    return change.done("The mail is being sent again.", mails=True)


@router.post("/app/applications/{id}/mails/{mail_id}/dismiss")
@needs(Right.DECIDE)
def dismiss(change: Change, me: SignedIn, mail_id: str) -> Response:
    with change.writing() as tx:
        resending.dismiss(tx, mail_id, by=me.name)
    return change.done("That mail will not be sent again.")


@router.post("/app/applications/{id}/consider")
def consider(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        added = considering.consider(tx, id, form.read("role", Line), by=me.name)
        title = rows.role(tx, added.role).file.title
    said = f"Added to {title}. No mail goes until you release them or give a verdict."
    return go(change.request, f"/app/applications/{added.id}", said, about=added.id)


@router.post("/app/applications/{id}/hold")
def hold(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        holds.hold(tx, id, form.read("reason", Line), by=me.name)
    return change.done("Held. It is not erased until the hold is lifted.")


@router.post("/app/applications/{id}/hold/lift")
def lift_hold(change: Change, me: SignedIn, id: str) -> Response:
    with change.writing() as tx:
        holds.lift_hold(tx, id, by=me.name)
    return change.done("The hold is lifted.")
