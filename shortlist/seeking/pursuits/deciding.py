"""Applies the user's decisions on a proposal. Each names the revision that they saw."""

from collections.abc import Collection, Mapping

from shortlist.engine import installation
from shortlist.engine.errors import Conflict, Invalid, Stale
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Line, Prose, checked, counted
from shortlist.seeking.documents import answers, assembling
from shortlist.seeking.documents.packet import Answer, CoverLetter, File, Packet, Value
from shortlist.seeking.postings.posting import Question
from shortlist.seeking.pursuits import likeness, proposing, rows, saved_answers
from shortlist.seeking.pursuits.rows import APPLIED, CAN_BE_APPROVED, MAY_HAVE_GONE, PursuitRows
from shortlist.seeking.search.tables import SearchCv, Stage

TOO_LATE = "It is being sent, or may have arrived, so it is too late for that."


class Repeat(Stale):
    """The user has approved this very revision before."""


def approve(tx: Tx, posting_id: str, revision: int) -> str | None:
    """The only way to the stage `approved`. Returns None, or else why the user is asked again.

    The reason is not raised, since that would roll back the new revision that is to be shown.
    """
    one = rows.lock_posting(tx, posting_id)
    pursuit = one.pursuit
    if pursuit.approved_revision == revision and one.stage in MAY_HAVE_GONE:
        raise Repeat("You have approved this already. Nothing more is sent.")
    rows.check_revision(one, revision)
    if one.stage not in CAN_BE_APPROVED or pursuit.packet is None:
        raise Conflict(f"It does not wait for your approval. Its stage is {one.stage}.")
    if likeness.has_applied(one.posting, rows.applications(tx)):
        raise Conflict(proposing.ALREADY_APPLIED)
    # The timer may not have fired yet, as on a laptop that has just woken.
    proposing.expire(tx, pursuit.id)
    if one.posting.stage is Stage.EXPIRED or not proposing.catch_up(tx, one):
        return f"It was not approved. {one.posting.reason}"
    if missing := one.packet.unanswered:
        asked = "; ".join(f"“{question.label}”" for question in missing)
        raise Conflict(f"Answer {counted(len(missing), 'question')} first: {asked}")
    pursuit.approval, pursuit.approved_revision = one.seal, revision
    pursuit.status, pursuit.retries_left = SendStatus.PENDING, tx.settings.retry_budget
    pursuit.checked_at = pursuit.in_doubt_since = pursuit.settled_at = None
    rows.move(tx, one, Stage.APPROVED, signal=Signal.APPROVAL)
    return None


def skip(tx: Tx, posting_id: str, revision: int | None = None) -> None:
    """Also takes back an approval, until its application begins to leave."""
    one = rows.lock_posting(tx, posting_id)
    if one.stage is Stage.SKIPPED:
        return
    if one.is_leaving or one.stage in (Stage.UNKNOWN, *APPLIED):
        raise Conflict(TOO_LATE)
    rows.check_revision(one, revision)
    rows.move(tx, one, Stage.SKIPPED, "You skipped it.", signal=Signal.APPROVAL)


def edit(
    tx: Tx,
    posting_id: str,
    revision: int,
    *,
    letter: str | None = None,
    given: Mapping[str, Value | File] = {},
    save: Collection[str] = (),
    own_cv: bool = False,
) -> bool:
    """What the user writes is not checked against the CV. False if it changed nothing.

    `given` has the answers, and `save` those to keep for next time, by the questions' keys.
    """
    one = rows.lock_posting(tx, posting_id)
    # A proposal can expire while its letter is being typed. The edit then brings it back.
    if not (one.stage is Stage.EXPIRED and one.posting.revision == revision + 1):
        one = _open_to_change(tx, posting_id, revision)
    packet, files = one.packet, [file for file in given.values() if isinstance(file, File)]
    if letter is not None:
        packet = _with_letter(packet, checked(Prose, "letter", letter), files)
    if own_cv:
        cv = tx.get_one(SearchCv, one.search.id)
        files.append(File(filename=cv.filename, data=cv.data))
        packet = packet.model_copy(update={"cv": files[-1].attachment, "is_tailored": False})
    packet = _with_answers(packet, given)
    for answer in packet.answers:
        if answer.question.key in save and answer.value is not None:
            _save(tx, one, answer.question, answer.value)
    packet = proposing.answered(tx, one, packet)
    if has_changed := packet != one.packet:
        rows.keep_files(tx, files)
        one.pursuit.packet, one.pursuit.in_doubt_since = packet, None
        rows.move(tx, one, Stage.PROPOSED, "You edited it.")
    if save:
        proposing.catch_all_up(tx, one.search)
    return has_changed


def redraft(tx: Tx, posting_id: str, revision: int, wish: str) -> None:
    one = _open_to_change(tx, posting_id, revision)
    if not installation.has_a_model(tx):
        raise Conflict("Drafting needs a model. Choose one on Set-up, or edit the letter yourself.")
    if one.packet.letter is None:
        raise Conflict("This employer has no place for a letter.")
    one.pursuit.wish = checked(Line, "wish", wish.strip() or "Write it afresh.")
    one.pursuit.retries_left, one.pursuit.in_doubt_since = tx.settings.retry_budget, None
    rows.move(tx, one, Stage.PREPARING, "You asked for another draft of the letter.")


def _save(tx: Tx, one: PursuitRows, question: Question, value: Value) -> None:
    try:
        if answers.is_never_saved(question):
            raise ValueError(saved_answers.NEVER_SAVED)
        saved_answers.save(tx, question.label, value, proposing.country_of(one.posting))
    except ValueError as error:
        raise Invalid({f"answers.{question.key}": str(error)}) from None


def _open_to_change(tx: Tx, posting_id: str, revision: int) -> PursuitRows:
    one = rows.lock_posting(tx, posting_id)
    rows.check_revision(one, revision)
    if one.is_leaving:
        raise Conflict(TOO_LATE)
    if not one.can_be_edited:
        raise Conflict(f"There is nothing to edit. Its stage is {one.stage}.")
    return one


def _with_letter(packet: Packet, text: str, files: list[File]) -> Packet:
    if packet.letter is None:
        raise Invalid({"letter": "This employer has no place for a letter."})
    if not text:
        raise Invalid({"letter": "The letter is empty. Write at least a line."})
    if text == packet.letter.text:
        return packet
    kept = [one for one in packet.letter.sentences if one.text in text]
    letter = CoverLetter(text=text, sentences=[s for s in kept if not s.problem], is_hers=True)
    if packet.apply.channel != "mail":
        letter, set_as = assembling.with_file(letter, packet.name)
        files += set_as
    notes = [note for note in packet.notes if "letter" not in note]
    return packet.model_copy(update={"letter": letter, "notes": notes})


def _with_answers(packet: Packet, given: Mapping[str, Value | File]) -> Packet:
    now, problems = list(packet.answers), {}
    places = {one.question.key: at for at, one in enumerate(now)}
    for key, typed in given.items():
        try:
            if key not in places or answers.is_given(question := now[places[key]].question):
                raise ValueError("The employer asks you no such question.")
            value = answers.read(question, typed.attachment if isinstance(typed, File) else typed)
        except ValueError as error:
            problems[f"answers.{key}"] = str(error)
        else:
            if value != now[places[key]].value:
                now[places[key]] = Answer(question=question, value=value, is_hers=True)
    if problems:
        raise Invalid(problems)
    return packet.model_copy(update={"answers": now})
