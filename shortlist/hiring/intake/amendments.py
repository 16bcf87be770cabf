"""Correcting an application: the applicant's answers or CV, or a mistyped address."""

from collections.abc import Mapping

from pydantic import ValidationError
from sqlalchemy.orm.attributes import flag_modified
from sqlmodel import col, select

from shortlist.cv.upload import Upload
from shortlist.engine import once
from shortlist.engine.errors import Conflict, Invalid, explain
from shortlist.engine.once import SendStatus
from shortlist.engine.outbox import Event, Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Person, mail_address, name_key
from shortlist.hiring.intake import applying
from shortlist.hiring.interviews.bookings import APPLICANT
from shortlist.hiring.letters import resending
from shortlist.hiring.roles import questions
from shortlist.hiring.roles.questions import QuestionAnswer, substance
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import in_force, read_answers, wording
from shortlist.hiring.scoring import recall
from shortlist.hiring.threads import events, ledger, moves, rows
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import UNDECIDED, Move
from shortlist.hiring.threads.tables import Cv, Submission, Thread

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
) -> Thread:
    """Screens the thread again, unless only answers to questions changed, which judge nobody.

    What it replaces stays on record, scores included. An empty answer takes back an optional one.
    """
    thread, role = rows.lock_thread_and_role(tx, application_id)
    if thread.stage not in UNDECIDED:
        raise Conflict("This application can no longer be changed.", application_id=thread.id)
    answered = [rule for rule in role.file.rules if rule.key in (answers or {})]
    new = read_answers(answered, answers or {})
    standing = in_force(role.file.rules, thread.answers)
    new = {key: answer for key, answer in new.items() if standing.get(key) != answer}
    said = _with_corrections(tx, thread, role.file, answers or {})
    cv_id = applying.store_cv_once(tx, thread, cv) if cv else thread.cv_id
    differs = {
        "Changed the answers.": bool(new),
        "Changed the CV.": cv_id != thread.cv_id,
        "Asked for review by a person only.": person_only and Flag.PERSON_ONLY not in thread.flags,
    }
    changed = [what for what, is_new in differs.items() if is_new]
    needs_screening = bool(changed)
    if substance(said) != substance(thread.question_answers):
        changed = list(dict.fromkeys(["Changed the answers.", *changed]))
    if not changed:
        return thread
    if not has_room(tx, thread):
        raise Conflict(f"An application can be changed {MOST_AMENDMENTS} times at most.")

    tx.add(
        Submission(
            application_id=thread.id,
            is_repeat=False,
            name=thread.name,
            answers=thread.answers,
            asked=thread.asked,
            question_answers=thread.question_answers,
            cv_id=thread.cv_id,
            at=tx.now,
        )
    )
    thread.answers, thread.asked = thread.answers | new, thread.asked | wording(answered, new)
    flag_modified(thread, "answers")  # To Python, a Yes in the place of a 1 is no change.
    thread.question_answers, thread.cv_id = said, cv_id
    thread.revision += 1
    if not needs_screening:
        events.record(tx, thread, "amended", " ".join(changed), by=by)
        return thread
    thread.route = thread.score_id = thread.total = thread.rubric_version = None
    moves.begin_screening(thread)
    moves.flag(thread, Flag.AMENDED)
    if person_only:
        moves.flag(thread, Flag.PERSON_ONLY)
        moves.flag(thread, Flag.REPEAT_PERSON_ONLY, False)
    if moves.allows(thread, Move.SCREEN_AGAIN):
        moves.make(tx, thread, Move.SCREEN_AGAIN)
    _update_recall(tx, thread)
    events.record(tx, thread, "amended", " ".join(changed), by=by, signal=Signal.CHANGE)
    return thread


def has_room(tx: Tx, thread: Thread) -> bool:
    """Whether it can be amended once more."""
    earlier = select(Submission.is_repeat).where(Submission.application_id == thread.id)
    return tx.exec(earlier).all().count(False) < MOST_AMENDMENTS


def correct_name(tx: Tx, application_id: str, name: str, *, by: str = APPLICANT) -> bool:
    """Whether it differed. The score does not rest on the name, so nothing is screened again."""
    thread = rows.lock_thread(tx, application_id)
    try:
        name = Person(name=name, email=thread.email).name
    except ValidationError as error:
        raise explain(error.errors()) from None
    if name == thread.name:
        return False
    events.record(tx, thread, "name_corrected", f"From {thread.name} to {name}.", by=by)
    thread.name, thread.name_key = name, name_key(name)
    return True


def correct_address(tx: Tx, application_id: str, email: str, *, by: str) -> Thread:
    """Ends every link that went to the old address, and sends the latest mail to the new one."""
    # Keeps out an application that would take the new address between the look and the write.
    rows.lock_role(tx, rows.thread(tx, application_id).role)
    thread = rows.lock_thread(tx, application_id)
    try:
        email = mail_address(email)
    except ValueError as error:
        raise Invalid({"email": str(error)}) from None
    if email == thread.email:
        raise Invalid({"email": "They already have this address, so nothing was sent."})
    if (other := rows.thread_by_address(tx, thread.role, email)) and other.id != thread.id:
        raise Conflict(
            "Another application to this role has that address.", application_id=thread.id
        )

    detail = f"{_corrected_from(thread.email)}{email}."
    thread.email, thread.email_key = email, email.lower()
    thread.link_round += 1
    thread.revision += 1
    _update_recall(tx, thread)
    thread.earlier = recall.recall(tx, thread)
    mails = [m for m in ledger.to_applicant(tx, thread) if m.status is not SendStatus.CANCELLED]
    latest = resending.most_worth_resending(thread, mails)
    messages = [mail for mail in mails if mail.kind is MailKind.MESSAGE]
    missed = [mail for mail in messages if ledger.can_resend(thread, mail)]
    for mail in mails:
        # A message that is still to go is addressed when it leaves.
        if ledger.can_take_back(mail):
            mail.message = mail.recipient = None
        else:
            once.cancel(tx, mail)
            mail.dealt_with = True
    for mail in [latest, *missed] if latest else missed:
        resending.queue_again(tx, thread, mail)
    events.record(tx, thread, "address_corrected", detail, by=by, signal=Signal.CHANGE)
    return thread


def was_corrected(tx: Tx, slug: str, email: str) -> bool:
    """Whether an application to this role once had this address."""
    # Corrections are few, so the search starts from them and not from the role's applications.
    from_it = col(Event.detail).istartswith(_corrected_from(email), autoescape=True)
    corrections = select(Event.application_id).where(Event.kind == "address_corrected", from_it)
    return any(rows.thread(tx, id or "").role == slug for id in tx.exec(corrections).all())


def _with_corrections(
    tx: Tx, thread: Thread, role: RoleFile, typed: Mapping[str, object]
) -> list[QuestionAnswer]:
    """An answer that is sent again unchanged stays under the words that it was given to."""
    given = questions.by_key(thread.question_answers)
    asked = [q for q in role.questions if q.key in typed and typed[q.key] != given.get(q.key)]
    new = questions.read_answers(asked, typed)
    applying.store_attachments(tx, thread, new, typed)
    was, now = substance(thread.question_answers), substance(new)
    changed = {one.key for one in asked if was.get(one.key) != now.get(one.key)}
    said = [one for one in thread.question_answers if one.key not in changed]
    said += [one for one in new if one.key in changed]
    order = {question.key: at for at, question in enumerate(role.questions)}
    return sorted(said, key=lambda one: order.get(one.key, len(order)))


def _corrected_from(email: str) -> str:
    """Stored events are searched for these words, so changing them needs a migration."""
    return f"From {email} to "


def _update_recall(tx: Tx, thread: Thread) -> None:
    tx.merge(recall.recall_entry(tx, thread, tx.get_one(Cv, thread.cv_id).digest))
