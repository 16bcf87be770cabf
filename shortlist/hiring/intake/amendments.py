"""Correcting an application: the applicant's answers or CV, or a mistyped address."""

from collections.abc import Mapping

from sqlalchemy.orm.attributes import flag_modified
from sqlmodel import col, select

from shortlist.cv.upload import Upload
from shortlist.engine import idempotent
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.language.messages import translatable
from shortlist.engine.outbox import Event, Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.text import mail_address, name_key, read_person
from shortlist.hiring.applications import events, ledger, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import UNDECIDED, Move
from shortlist.hiring.applications.tables import ApplicationRow, Cv, Submission
from shortlist.hiring.intake import applying
from shortlist.hiring.interviews.bookings import APPLICANT
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.roles import questions
from shortlist.hiring.roles.questions import QuestionAnswer, substance
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import in_force, read_answers, wording
from shortlist.hiring.scoring import recall

# Each amendment can cost a call to the model.
MOST_AMENDMENTS = 10


def amend(
    tx: Tx,
    application_id: str,
    *,
    answers: Mapping[str, object] | None = None,
    cv: Upload | None = None,
    person_only: bool = False,
    by: str = APPLICANT,
) -> ApplicationRow:
    """Screens the application again, unless only answers to questions changed, which judge nobody.

    What it replaces stays on record, scores included. An empty answer takes back an optional one.
    """
    application, role = rows.lock_application_and_role(tx, application_id)
    if application.stage not in UNDECIDED:
        raise Conflict(
            translatable("This application can no longer be changed."),
            application_id=application.id,
        )
    answered = [rule for rule in role.file.rules if rule.key in (answers or {})]
    new = read_answers(answered, answers or {}, role.file.language)
    standing = in_force(role.file.rules, application.answers)
    new = {key: answer for key, answer in new.items() if standing.get(key) != answer}
    said = _with_corrections(tx, application, role.file, answers or {})
    cv_id = applying.store_cv_once(tx, application, cv) if cv else application.cv_id
    differs = {
        "Changed the answers.": bool(new),
        "Changed the CV.": cv_id != application.cv_id,
        "Asked for review by a person only.": person_only
        and Flag.PERSON_ONLY not in application.flags,
    }
    changed = [what for what, is_new in differs.items() if is_new]
    needs_screening = bool(changed)
    if substance(said) != substance(application.question_answers):
        changed = list(dict.fromkeys(["Changed the answers.", *changed]))
    if not changed:
        return application
    if not has_room(tx, application):
        raise Conflict(
            translatable(
                "An application can be changed %(most)s times at most.", most=MOST_AMENDMENTS
            )
        )

    applying.keep_submission(tx, application, application, application.cv_id)
    application.answers = application.answers | new
    application.asked = application.asked | wording(answered, new)
    flag_modified(application, "answers")  # To Python, a Yes in the place of a 1 is no change.
    application.question_answers, application.cv_id = said, cv_id
    application.revision += 1
    if not needs_screening:
        events.record(tx, application, "amended", " ".join(changed), by=by)
        return application
    application.route = application.score_id = application.total = application.rubric_version = None
    moves.begin_screening(application)
    moves.flag(application, Flag.AMENDED)
    if person_only:
        moves.flag(application, Flag.PERSON_ONLY)
        moves.flag(application, Flag.REPEAT_PERSON_ONLY, False)
    if moves.allows(application, Move.SCREEN_AGAIN):
        moves.make(tx, application, Move.SCREEN_AGAIN)
    _update_recall(tx, application)
    events.record(tx, application, "amended", " ".join(changed), by=by, signal=Signal.CHANGE)
    return application


def has_room(tx: Tx, application: ApplicationRow) -> bool:
    """Whether it can be amended once more."""
    earlier = select(Submission.is_repeat).where(Submission.application_id == application.id)
    return tx.exec(earlier).all().count(False) < MOST_AMENDMENTS


def correct_name(tx: Tx, application_id: str, name: str, *, by: str = APPLICANT) -> bool:
    """Whether it differed. The score does not rest on the name, so nothing is screened again."""
    application = rows.lock_application(tx, application_id)
    name = read_person(name, application.email).name
    if name == application.name:
        return False
    events.record(tx, application, "name_corrected", f"From {application.name} to {name}.", by=by)
    application.name, application.name_key = name, name_key(name)
    return True


def correct_address(tx: Tx, application_id: str, email: str, *, by: str) -> ApplicationRow:
    """Ends every link that went to the old address, and sends the latest mail to the new one."""
    # Keeps out an application that would take the new address between the look and the write.
    rows.lock_role(tx, rows.application(tx, application_id).role)
    application = rows.lock_application(tx, application_id)
    try:
        email = mail_address(email)
    except ValueError as error:
        raise Invalid({"email": str(error)}) from None
    if email == application.email:
        raise Invalid({"email": "They already have this address, so nothing was sent."})
    other = rows.application_by_address(tx, application.role, email)
    if other and other.id != application.id:
        why = "Another application to this role has that address."
        raise Conflict(why, application_id=application.id)

    detail = f"{_corrected_from(application.email)}{email}."
    application.email, application.email_key = email, email.lower()
    application.link_round += 1
    application.revision += 1
    _update_recall(tx, application)
    application.earlier = recall.recall(tx, application)
    mails = ledger.to_applicant(tx, application)
    mails = [mail for mail in mails if mail.status is not SendStatus.CANCELLED]
    latest = resending.most_worth_resending(tx, application, mails)
    messages = [mail for mail in mails if mail.kind is MailKind.MESSAGE]
    missed = [mail for mail in messages if ledger.can_resend(application, mail)]
    for mail in mails:
        # A message that is still to go is addressed when it leaves.
        if ledger.can_take_back(mail):
            mail.message = mail.recipient = None
        else:
            idempotent.cancel(tx, mail)
            mail.dealt_with = True
    for mail in [latest, *missed] if latest else missed:
        resending.queue_again(tx, application, mail)
    events.record(tx, application, "address_corrected", detail, by=by, signal=Signal.CHANGE)
    return application


def was_corrected(tx: Tx, slug: str, email: str) -> bool:
    """Whether an application to this role once had this address."""
    # Corrections are few, so the search starts from them and not from the role's applications.
    from_it = col(Event.detail).istartswith(_corrected_from(email), autoescape=True)
    corrections = select(Event.application_id).where(Event.kind == "address_corrected", from_it)
    return any(rows.application(tx, id or "").role == slug for id in tx.exec(corrections).all())


def _with_corrections(
    tx: Tx, application: ApplicationRow, role: RoleFile, typed: Mapping[str, object]
) -> list[QuestionAnswer]:
    """An answer that is sent again unchanged stays under the words that it was given to."""
    given = questions.by_key(application.question_answers)
    asked = [q for q in role.questions if q.key in typed and typed[q.key] != given.get(q.key)]
    new = questions.read_answers(asked, typed)
    applying.store_attachments(tx, application, new, typed)
    was, now = substance(application.question_answers), substance(new)
    changed = {one.key for one in asked if was.get(one.key) != now.get(one.key)}
    said = [one for one in application.question_answers if one.key not in changed]
    said += [one for one in new if one.key in changed]
    order = {question.key: at for at, question in enumerate(role.questions)}
    return sorted(said, key=lambda one: order.get(one.key, len(order)))


def _corrected_from(email: str) -> str:
    """Stored events are searched for these words, so changing them needs a migration."""
    return f"From {email} to "


def _update_recall(tx: Tx, application: ApplicationRow) -> None:
    tx.merge(recall.recall_entry(tx, application, tx.get_one(Cv, application.cv_id).digest))
