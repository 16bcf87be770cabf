"""The loop of one turn: call the model, use the tools that it asks for, and call it again.

A step's result is kept only if the turn still stands where the step found it. So a step that is
repeated, late, or for a conversation that has gone adds nothing but its cost.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from shortlist.engine.conversation.prompt import cleaned
from shortlist.engine.conversation.tables import ConversationRow, Ending, TurnRow
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure, Kind, backoff
from shortlist.engine.model.cost import Room, room_for
from shortlist.engine.model.interface import Message, Prompt, Reply, Stop, ToolResult, as_json
from shortlist.engine.prices import price_of
from shortlist.engine.store.database import Tx

MOST_STEPS = 6
MOST_TOOLS_A_STEP = 4
MOST_FAILURES = 3
# Someone is waiting for the answer.
_LONGEST_PAUSE = timedelta(seconds=30)
_UNFINISHED = {
    Stop.REFUSED: Failure(Kind.PERMANENT, "The model would not answer that. Try other words."),
    Stop.CUT_OFF: Failure(Kind.PERMANENT, "The model's reply was cut off. Ask for less at once."),
    Stop.PROMPT_TOO_LONG: Failure(Kind.PERMANENT, "That is too much for this model."),
    Stop.UNKNOWN: Failure(Kind.PASSING, "The model did not finish its reply."),
}
NEEDS_A_KEY = (
    "Asking needs ANTHROPIC_API_KEY. Set it where the worker runs, and restart the worker."
)


class Awaits(StrEnum):
    MODEL = "model"
    TOOLS = "tools"
    CONFIRMATION = "confirmation"
    QUESTION = "question"
    NOTHING = "nothing"  # The conversation has gone.


class ConversationState(BaseModel):
    awaits: Awaits
    until: datetime | None = None  # A retry's time, a proposal's expiry, or the forgetting.
    turn: int = 0
    cost_usd: float = 0


@dataclass(frozen=True)
class Position:
    conversation_id: str
    turn: int
    messages: int


@dataclass(frozen=True)
class Conversations:
    """A side's part in the loop. Each takes a transaction, and an id or an earlier result."""

    state: Callable[[Tx, str], ConversationState]
    begin_call: Callable[[Tx, str], Any]  # Its result, if any, has the `prompt` to send.
    finish_call: Callable[[Tx, Any, Reply], None]
    use_tools: Callable[[Tx, str], Any]
    keep_results: Callable[[Tx, Any], None]
    expire_proposal: Callable[[Tx, str], None]
    forget: Callable[[Tx, str], None]


def state_of(
    conversation: ConversationRow, running: TurnRow | None, proposal_expires_at: datetime | None
) -> ConversationState:
    if running:
        awaits, until = Awaits.TOOLS if wants_tools(running) else Awaits.MODEL, running.retry_at
    elif proposal_expires_at:
        awaits, until = Awaits.CONFIRMATION, proposal_expires_at
    else:
        awaits, until = Awaits.QUESTION, conversation.forget_at
    return ConversationState(
        awaits=awaits, until=until, turn=conversation.last_turn, cost_usd=conversation.cost_usd
    )


def reserve(tx: Tx, conversation: ConversationRow, turn: TurnRow, prompt: Prompt) -> float | None:
    """Charges and returns the most that the next call can cost, or else ends the turn."""
    most = prompt.most_cost(price_of(tx.settings.model, tx.settings.model_prices))
    cap = tx.settings.question_cap_usd
    if turn.steps >= MOST_STEPS:
        reason = f"There was no answer within {MOST_STEPS} steps. Ask for one thing at a time."
    elif room_for(most, cap, turn.cost_usd) is Room.NEVER:
        reason = f"Another step could cost more than SHORTLIST_QUESTION_CAP_USD allows: ${cap:.2f}."
    else:
        turn.worked_on_at, turn.retry_at = tx.now, None
        turn.unaccounted_calls += 1
        _charge(most, conversation, turn)
        return most
    end_turn(turn, Ending.FAILED, reason)
    return None


def correction(tx: Tx, reserved: float, reply: Reply) -> float:
    """What to add to a reserved cost, now that the service has said what the call used."""
    price = price_of(tx.settings.model, tx.settings.model_prices)
    return 0 if reply.unanswered else price.of(reply.tokens_in, reply.tokens_out) - reserved


def keep_reply(
    tx: Tx,
    conversation: ConversationRow,
    turn: TurnRow,
    asked_at: Position,
    usd: float,
    reply: Reply,
) -> None:
    """`usd` is the call's `correction`."""
    _charge(usd, conversation, turn)
    turn.unaccounted_calls -= not reply.unanswered
    turn.tokens_in += reply.tokens_in
    turn.tokens_out += reply.tokens_out
    if turn.ending or position(turn) != asked_at:
        return
    if failure := _failure_in(reply):
        _fail(tx, turn, failure)
        return
    turn.steps += 1
    if reply.message.tool_calls:
        turn.messages = [*turn.messages, reply.message]
    else:
        end_turn(turn, Ending.ANSWERED, cleaned(reply.text).strip() or "There is nothing to add.")


def answer_tools(
    turn: TurnRow, run: Callable[[str, Any], object], has_ended: Callable[[], bool]
) -> tuple[Message, list[str]]:
    """Runs the tools until one ends the turn. Returns the answers, and the names of those left."""
    calls, results = turn.messages[-1].tool_calls, []
    for number, call in enumerate(calls, start=1):
        try:
            if number > MOST_TOOLS_A_STEP:
                raise Refused(f"Use {MOST_TOOLS_A_STEP} tools at most in one step.")
            results.append(ToolResult(call.id, as_json(run(call.name, call.input))))
        except Refused as refusal:
            results.append(ToolResult(call.id, str(refusal), is_error=True))
        if has_ended():
            break
    return Message("user", tool_results=results), [call.name for call in calls[len(results) :]]


def wants_tools(turn: TurnRow) -> bool:
    return bool(turn.messages) and turn.messages[-1].role == "assistant"


def position(turn: TurnRow) -> Position:
    return Position(turn.conversation_id, turn.number, len(turn.messages))


def end_turn(turn: TurnRow, ending: Ending, answer: str) -> None:
    turn.ending, turn.answer = ending, answer
    turn.system, turn.messages, turn.details, turn.retry_at = "", [], {}, None


def _failure_in(reply: Reply) -> Failure | None:
    if failure := reply.failure or _UNFINISHED.get(reply.stop):
        return failure
    try:
        # JSON can hold half a character, which could not be sent back.
        as_json(asdict(reply.message)).encode()
    except UnicodeEncodeError:
        return Failure(Kind.PASSING, "The model's reply could not be read.")
    return None


def _fail(tx: Tx, turn: TurnRow, failure: Failure) -> None:
    turn.failures += 1
    pause = backoff(tx.settings.first_retry_after.span, turn.failures)
    pause = max(pause, failure.retry_after or pause)
    if failure.kind is not Kind.PASSING:
        end_turn(turn, Ending.FAILED, failure.reason)
    elif turn.failures >= MOST_FAILURES or pause > _LONGEST_PAUSE:
        end_turn(turn, Ending.FAILED, f"{failure.reason} Ask again later.")
    else:
        turn.retry_at = tx.now + pause


def _charge(usd: float, *accounts: ConversationRow | TurnRow) -> None:
    for account in accounts:
        account.cost_usd = round(account.cost_usd + usd, 8)
