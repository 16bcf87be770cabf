"""Records the making of a packet: what to ask the model, what it may cost, and how it ended."""

from dataclasses import dataclass

from shortlist.engine.failures import Blame, Failure, Kind
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.model import ledger
from shortlist.engine.model.interface import Reply
from shortlist.engine.model.ledger import ModelCall, Purpose, Room
from shortlist.engine.store.database import Tx
from shortlist.seeking.documents.assembling import PacketInputs
from shortlist.seeking.documents.drafting import Draft, DraftRequest
from shortlist.seeking.documents.packet import File, Packet
from shortlist.seeking.pursuits import proposing, rows
from shortlist.seeking.pursuits.state import Awaits, is_due, try_later
from shortlist.seeking.search import costs
from shortlist.seeking.search import rows as search_rows
from shortlist.seeking.search.tables import SearchCv, Stage


@dataclass(frozen=True)
class PacketJob:
    id: str
    revision: int
    made_from: str
    inputs: PacketInputs
    call: tuple[ModelCall, DraftRequest] | None
    note: str | None  # Why there is no call, if the user would have expected one.


def begin(tx: Tx, id: str, scorer: str) -> PacketJob | None:
    if not is_due(tx, one := rows.lock(tx, id), Awaits.DRAFT):
        return None
    search, cv = one.search, tx.get_one(SearchCv, one.search.id)
    posting = search_rows.whole(tx, one.posting)
    inputs = PacketInputs(
        posting=posting,
        profile=search.profile,
        file=search.file,
        cv=File(filename=cv.filename, data=cv.data),
        wants_a_letter=proposing.wants_a_letter(posting),
        earlier=one.pursuit.packet,
        wish=one.pursuit.wish,
    )
    call = note = None
    if scorer != KEYWORD_SCORER and inputs.needs_a_draft:
        request = inputs.request()
        most = request.prompt.most_cost(ledger.price(tx.settings, scorer))
        match costs.room(tx, search, most):
            case Room.NOW:
                call = ledger.reserve(tx, Purpose.POSTING, scorer, most, subject_id=id), request
            case Room.WHEN_OTHERS_FINISH:
                one.pursuit.due_at = tx.now + ledger.UNTIL_OTHERS_FINISH
                return None
            case Room.NEVER:
                note = "A draft by the model could have passed your spending cap."
    return PacketJob(id, one.posting.revision, proposing.made_from(search), inputs, call, note)


def take_reply(tx: Tx, job: PacketJob, reply: Reply) -> Draft | str | None:
    """The draft, or why there is to be none. None if the step is to be tried again."""
    assert job.call
    one, (reserved, request), inputs = rows.lock(tx, job.id), job.call, job.inputs
    ledger.settle(tx, reserved, reply)
    try:
        text = reply.finished_text(
            request.max_tokens,
            refused="The model would not write this letter.",
            too_long="The posting and your CV are too long for this model.",
        )
        return request.read_reply(text, inputs.profile.lines, inputs.posting.company)
    except Failure as failure:
        if one.posting.revision != job.revision:
            return None
        # The template will do, so a draft does not wait out an outage as a submission does.
        kind = Kind.PASSING if failure.kind is Kind.PASSING else Kind.PERMANENT
        counted = Failure(kind, failure.reason, failure.retry_after)
        budget = one.pursuit.retries_left
        goes_on = try_later(tx, one, counted, tries=tx.settings.model_tries)
        if failure.blame is Blame.PROVIDER:
            one.pursuit.retries_left = budget
        return None if goes_on else failure.reason


def propose(tx: Tx, job: PacketJob, packet: Packet, files: list[File]) -> None:
    """A packet that was overtaken while it was being made is dropped, and made again."""
    one = rows.lock(tx, job.id)
    if (one.posting.revision, proposing.made_from(one.search)) != (job.revision, job.made_from):
        return
    rows.keep_files(tx, files)
    pursuit = one.pursuit
    pursuit.packet, pursuit.made_from = proposing.answered(tx, one, packet), job.made_from
    pursuit.wish = ""
    rows.move(tx, one, Stage.PROPOSED, one.posting.reason)
