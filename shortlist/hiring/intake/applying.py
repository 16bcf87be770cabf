"""Taking an application in."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from sqlmodel import col, select

from shortlist.cv.reading import Problem
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.idempotent import UNSETTLED
from shortlist.engine.language.messages import translatable
from shortlist.engine.outbox import Signal
from shortlist.engine.store import transaction
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Person, file_name, name_key, read_person
from shortlist.hiring.applications import deadlines, events, feed_events, ledger, moves, rows
from shortlist.hiring.applications.feed_events import EventType
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.links import read_source
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.missing_answers import unanswered
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Attachment, Cv, CvFile, Submission
from shortlist.hiring.roles import questions
from shortlist.hiring.roles.questions import Attached, QuestionAnswer, substance
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import Answer, read_answers, wording
from shortlist.hiring.scoring.recall import recall_entry

_A_PROGRAM_RETRIES_WITHIN = timedelta(minutes=10)
_BETWEEN_STATUS_LINKS = timedelta(days=1)


def apply(
    tx: Tx,
    slug: str,
    *,
    name: str,
    email: str,
    answers: Mapping[str, object],
    cv: Upload | None,
    person_only: bool = False,
    imported_by: str | None = None,
    applied_at: datetime | None = None,
    retry_within: timedelta = _A_PROGRAM_RETRIES_WITHIN,
    source: str = "",
) -> tuple[ApplicationRow, bool]:
    """Returns the application, and whether it is new. An import waits for its release.

    `answers` are to the rules and the questions alike. A file's is an `Attached`.
    An import may lack its CV and any answer.
    A repeat gets its status link again, unless it follows the first within `retry_within`.
    """
    role = rows.share_role(tx, slug)
    if role.closed_at:
        raise Conflict(translatable("This role is closed to new applications."))
    is_import = imported_by is not None
    applicant, read, said = read_whole_form(role.file, name, email, answers, may_skip=is_import)
    application = ApplicationRow(
        role=slug,
        name=applicant.name,
        name_key=name_key(applicant.name),
        email=applicant.email,
        email_key=applicant.email.lower(),
        answers=read,
        asked=wording(role.file.rules, read),
        question_answers=said,
        source=read_source(source) or None,
        cv_id=new_id(),
        applied_at=applied_at or tx.now,
    )
    moves.flag(application, Flag.PERSON_ONLY, person_only)
    moves.flag(application, Flag.NOT_RELEASED, is_import)
    moves.flag(application, Flag.NOT_ASKED, is_import and bool(unanswered(role.file, application)))
    if imported_by is None:
        deadlines.start_promise(application, role.file, tx.now)
        deadlines.promise_erasure(application, role.file)
    # The unique key, not a look beforehand, settles two copies that arrive together.
    if not transaction.add_if_new(tx, application):
        same = rows.of_role(slug, ApplicationRow.email_key == application.email_key)
        first = tx.exec(same.with_for_update()).one()
        _keep_repeat(tx, first, application, cv)
        store_attachments(tx, first, said, answers)
        if person_only and Flag.PERSON_ONLY not in first.flags:
            moves.flag(first, Flag.REPEAT_PERSON_ONLY)
        # The form has promised them a receipt and an answer.
        if imported_by is None and first.promised_at is None and first.stage in AWAITING_VERDICT:
            release(tx, first, role.file, by="an application from this address")
        elif imported_by is None and tx.now - first.applied_at >= retry_within:
            _send_status_link(tx, first)
        return first, False

    if imported_by is None:
        ledger.queue(tx, application, MailKind.RECEIPT)
    digest = _store_first_cv(tx, application, cv)
    store_attachments(tx, application, said, answers)
    tx.add(recall_entry(tx, application, digest))
    kind = "imported" if imported_by else "applied"
    events.record(tx, application, kind, by=imported_by, signal=Signal.CHANGE)
    feed_events.add(tx, application, EventType.RECEIVED)
    return application, True


def release(tx: Tx, imported: ApplicationRow, role: RoleFile, *, by: str) -> None:
    moves.flag(imported, Flag.NOT_RELEASED, False)
    deadlines.start_promise(imported, role, tx.now)
    deadlines.promise_erasure(imported, role)
    ledger.queue(tx, imported, MailKind.RECEIPT)
    events.record(tx, imported, "released", by=by, signal=Signal.CHANGE)


def read_whole_form(
    role: RoleFile, name: str, email: str, answers: Mapping[str, object], *, may_skip: bool = False
) -> tuple[Person, dict[str, Answer], list[QuestionAnswer]]:
    """Reports every field at fault at once. With `may_skip`, no answer is required."""
    problems: dict[str, str] = {}
    refusal = Invalid
    try:
        applicant = read_person(name, email)
    except Invalid as error:
        problems |= error.fields
    try:
        asked = [r for r in role.rules if not may_skip or _is_filled_in(answers.get(r.key))]
        read = read_answers(asked, answers, role.language)
    except Invalid as error:
        problems |= error.fields
    try:
        said = questions.read_answers(role.questions, answers, may_skip=may_skip)
    except Invalid as error:
        problems, refusal = problems | error.fields, type(error)
    if problems:
        raise refusal(problems)
    return applicant, read, said


def _is_filled_in(answer: object) -> bool:
    return answer is not None and bool(str(answer).strip())


def store_attachments(
    tx: Tx, application: ApplicationRow, said: Sequence[QuestionAnswer], sent: Mapping[str, object]
) -> None:
    for answer in said:
        if answer.file_id and isinstance(file := sent[answer.key], Attached):
            kept = Attachment(application_id=application.id, id=answer.file_id, data=file.data)
            transaction.add_if_new(tx, kept)


def store_cv(tx: Tx, application: ApplicationRow, cv: Upload, cv_id: str) -> str:
    filename = file_name(cv.filename) or "cv"
    tx.add(Cv(id=cv_id, application_id=application.id, filename=filename, digest=cv.digest))
    tx.add(CvFile(id=cv_id, application_id=application.id, data=cv.data))
    return cv_id


def _store_first_cv(tx: Tx, application: ApplicationRow, cv: Upload | None) -> str:
    """Returns its digest. With no CV it stores an empty row, whose digest matches no other."""
    if cv:
        store_cv(tx, application, cv, application.cv_id)
        return cv.digest
    id = application.cv_id
    empty = Cv(id=id, application_id=application.id, filename="", digest=id, read=True)
    empty.problem = Problem.MISSING
    tx.add(empty)
    moves.flag(application, Flag.NO_CV)
    return id


def store_cv_once(tx: Tx, application: ApplicationRow, cv: Upload) -> str:
    same = select(Cv.id).where(Cv.application_id == application.id, Cv.digest == cv.digest)
    return tx.exec(same).first() or store_cv(tx, application, cv, new_id())


def _send_status_link(tx: Tx, application: ApplicationRow) -> None:
    """For someone who has lost their receipt. Anyone can type an address, so it goes seldom."""
    for mail in ledger.to_applicant(tx, application):
        is_recent = tx.now - mail.queued_at < _BETWEEN_STATUS_LINKS
        # Every mail to an applicant holds the link, so one that is still to go will do.
        if mail.status in UNSETTLED or (mail.kind is MailKind.STATUS_LINK and is_recent):
            return
    ledger.queue(tx, application, MailKind.STATUS_LINK)
    events.record(tx, application, "status_link_asked_for", signal=Signal.CHANGE)


def _keep_repeat(
    tx: Tx, application: ApplicationRow, repeat: ApplicationRow, cv: Upload | None
) -> None:
    """Anyone can type an address, so a repeat is kept beside the first and never replaces it."""
    cv_id = store_cv_once(tx, application, cv) if cv else application.cv_id
    kept = tx.exec(select(Submission).where(Submission.application_id == application.id)).all()
    sent: list[ApplicationRow | Submission] = [application, *kept]
    seen = [(one.answers, substance(one.question_answers), one.cv_id) for one in sent]
    # After a withdrawal even the same application is news: its sender expects an answer again.
    is_back = application.stage is Stage.WITHDRAWN and Flag.REPEAT_DIFFERS not in application.flags
    if (repeat.answers, substance(repeat.question_answers), cv_id) in seen and not is_back:
        return
    keep_submission(tx, application, repeat, cv_id)
    moves.flag(application, Flag.REPEAT_DIFFERS)
    events.record(tx, application, "applied_again", "Kept beside the first application.")


def keep_submission(tx: Tx, application: ApplicationRow, sent: ApplicationRow, cv_id: str) -> None:
    """`sent` is a repeat, or else the application itself as it stands before an amendment."""
    kept = Submission(
        application_id=application.id,
        is_repeat=sent is not application,
        name=sent.name,
        answers=sent.answers,
        asked=sent.asked,
        question_answers=sent.question_answers,
        cv_id=cv_id,
        at=tx.now,
    )
    tx.add(kept)


def release_import(tx: Tx, slug: str, *, by: str) -> int:
    """Starts the deadlines and the mail of everyone who was imported. Returns how many.

    Each gets a receipt and nothing else: an invite that the score proposes waits for a verdict.
    """
    role = rows.share_role(tx, slug)
    if role.filled_at:
        raise Conflict("This role is filled, so no answer can be promised. Reopen it first.")
    is_unreleased = col(ApplicationRow.promised_at).is_(None)
    unreleased = rows.of_role(slug, is_unreleased, rows.at_stage(AWAITING_VERDICT))
    applications = tx.exec(unreleased.order_by(rows.ID).with_for_update()).all()
    for application in applications:
        release(tx, application, role.file, by=by)
        moves.flag(application, Flag.IMPORTED)
    return len(applications)
