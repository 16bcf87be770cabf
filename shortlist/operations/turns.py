"""The worker's side of a turn: the bookkeeping round each call to the model, and its tools.

A step's result is kept only if the turn still stands where the step found it. So a step that is
repeated, late, or for a conversation that has gone adds nothing but its cost.
"""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import col, select

from shortlist.asking import prompt, tools
from shortlist.asking.cards import Ending
from shortlist.asking.focus import Focus
from shortlist.asking.lookups import Findings, Lookups
from shortlist.asking.reply import Reply
from shortlist.errors import Refused
from shortlist.failures import Failure, Kind, backoff
from shortlist.operations import conversations, proposals
from shortlist.scoring.prices import price_of
from shortlist.store import rows
from shortlist.store.conversations import Conversation, Turn
from shortlist.store.database import Tx
from shortlist.store.tables import Role
from shortlist.views.conversation import running_turn, wants_tools

MOST_STEPS = 6
MOST_TOOLS_A_STEP = 4
MOST_FAILURES = 3
# Someone is waiting for the answer.
_LONGEST_PAUSE = timedelta(seconds=30)


@dataclass(frozen=True)
class Position:
    conversation_id: str
    turn: int
    messages: int


@dataclass(frozen=True)
class Call:
    position: Position
    role: str
    prompt: prompt.Prompt
    most_usd: float


@dataclass(frozen=True)
class ToolResults:
    position: Position
    focus_before: Focus
    message: prompt.Message
    findings: Findings


def begin_call(tx: Tx, conversation_id: str) -> Call | None:
    if (known := tx.get(Conversation, conversation_id)) is None:
        return None
    role = rows.lock_role(tx, known.role)
    conversation = conversations.lock(tx, conversation_id)
    turn = running_turn(tx, conversation)
    if conversation is None or turn is None or wants_tools(turn):
        return None
    if not turn.messages:
        _write_opening(tx, role, conversation, turn)
    request, cap = prompt.Prompt(turn.system, turn.messages), tx.settings.question_cap_usd
    most = request.most_cost(price_of(tx.settings.model, tx.settings.model_prices))
    if turn.steps >= MOST_STEPS:
        reason = f"There was no answer within {MOST_STEPS} steps. Ask for one thing at a time."
    elif turn.cost_usd + most > cap:
        reason = f"Another step could cost more than SHORTLIST_QUESTION_CAP_USD allows: ${cap:.2f}."
    else:
        turn.worked_on_at, turn.retry_at = tx.now, None
        turn.unaccounted_calls += 1
        _charge(most, role, conversation, turn)
        return Call(_position(turn), role.slug, request, most)
    conversations.end_turn(turn, Ending.FAILED, reason)
    return None


def finish_call(tx: Tx, call: Call, reply: Reply) -> None:
    role = rows.lock_role(tx, call.role)
    conversation = conversations.lock(tx, call.position.conversation_id)
    turn = tx.get(Turn, (call.position.conversation_id, call.position.turn))
    if not reply.unanswered:
        price = price_of(tx.settings.model, tx.settings.model_prices)
        cost = price.of(reply.tokens_in, reply.tokens_out)
        _charge(cost - call.most_usd, role, conversation, turn)
    if turn is None:
        return
    turn.unaccounted_calls -= not reply.unanswered
    turn.tokens_in += reply.tokens_in
    turn.tokens_out += reply.tokens_out
    if turn.ending or _position(turn) != call.position:
        return
    if reply.failure:
        _fail(tx, turn, reply.failure)
        return
    turn.steps += 1
    if reply.wants_tools:
        turn.messages = [*turn.messages, {"role": "assistant", "content": reply.blocks}]
    else:
        conversations.end_turn(turn, Ending.ANSWERED, reply.text or "There is nothing to add.")


def use_tools(tx: Tx, conversation_id: str) -> ToolResults | None:
    """Only reads, so that a long search keeps no writer waiting."""
    conversation = tx.get(Conversation, conversation_id)
    turn = running_turn(tx, conversation)
    if conversation is None or turn is None or not wants_tools(turn):
        return None
    lookups = Lookups(tx, rows.role(tx, conversation.role), conversation.focus, turn)
    uses = [block for block in turn.messages[-1]["content"] if block["type"] == "tool_use"]
    results = []
    for number, use in enumerate(uses, start=1):
        result = {"type": "tool_result", "tool_use_id": use["id"]}
        try:
            if number > MOST_TOOLS_A_STEP:
                raise Refused(f"Use {MOST_TOOLS_A_STEP} tools at most in one step.")
            told = lookups.run(tools.read(use["name"], use["input"]))
            results.append(result | {"content": prompt.as_json(told)})
        except Refused as refusal:
            results.append(result | {"content": str(refusal), "is_error": True})
        if ending := lookups.findings.ending:
            if any(later["name"].startswith("propose") for later in uses[number:]):
                rest = "Proposals come one at a time, so ask again for the rest."
                lookups.findings.ending = ending[0], f"{ending[1]} {rest}"
            break
    message = {"role": "user", "content": results}
    return ToolResults(_position(turn), conversation.focus, message, lookups.findings)


def keep_results(tx: Tx, results: ToolResults) -> None:
    """If someone in them was erased meanwhile they are dropped, and the tools are used again."""
    findings = results.findings
    shown = set(findings.references.given.values())
    if conversations.hold_off_erasure(tx, shown) != shown:
        return
    conversation = conversations.lock(tx, results.position.conversation_id)
    turn = running_turn(tx, conversation)
    if conversation is None or turn is None:
        return
    if (_position(turn), conversation.focus) != (results.position, results.focus_before):
        return
    conversations.keep_focus(tx, conversation, findings.references)
    turn.cards = [*turn.cards, *findings.cards]
    turn.messages = [*turn.messages, results.message]
    if findings.proposal:
        proposals.make(tx, conversation, findings.proposal)
    if findings.ending:
        conversations.end_turn(turn, *findings.ending)


def _write_opening(tx: Tx, role: Role, conversation: Conversation, turn: Turn) -> None:
    before = select(Turn).where(Turn.conversation_id == conversation.id, Turn.number < turn.number)
    latest = tx.exec(before.order_by(col(Turn.number).desc()).limit(prompt.TURNS_RECALLED)).all()
    today = tx.now.astimezone(role.file.zone).date()
    turn.system = prompt.system(role.file, role.rubric_version, today)
    turn.messages = prompt.opening(
        [(one.masked, _as_recalled(one)) for one in reversed(latest)],
        conversation.focus,
        turn.masked,
    )


def _as_recalled(turn: Turn) -> str:
    """Code's account of what changed can name a reviewer, so the model gets only the gist."""
    if turn.ending is Ending.CHANGED:
        return "Nothing was proposed, since the application or the role had changed."
    if turn.outcome:
        return f"{turn.answer} It was {'' if turn.carried_out else 'not '}carried out."
    return turn.answer


def _fail(tx: Tx, turn: Turn, failure: Failure) -> None:
    turn.failures += 1
    pause = backoff(tx.settings.first_retry_after.span, turn.failures)
    pause = max(pause, failure.retry_after or pause)
    if failure.kind is not Kind.PASSING:
        conversations.end_turn(turn, Ending.FAILED, failure.reason)
    elif turn.failures >= MOST_FAILURES or pause > _LONGEST_PAUSE:
        conversations.end_turn(turn, Ending.FAILED, f"{failure.reason} Ask again later.")
    else:
        turn.retry_at = tx.now + pause


def _charge(usd: float, role: Role, *accounts: Conversation | Turn | None) -> None:
    """The role's total names nobody, so it outlasts the conversation."""
    role.asking_cost_usd = round(role.asking_cost_usd + usd, 8)
    for account in filter(None, accounts):
        account.cost_usd = round(account.cost_usd + usd, 8)


def _position(turn: Turn) -> Position:
    return Position(turn.conversation_id, turn.number, len(turn.messages))
