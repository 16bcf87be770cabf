"""The screen's part in the engine's loop: a turn's opening, its tools, and the role that pays."""

from dataclasses import dataclass

from sqlmodel import col, select

from shortlist.engine.conversation import turns
from shortlist.engine.conversation.prompt import TURNS_RECALLED
from shortlist.engine.conversation.tables import Ending
from shortlist.engine.conversation.turns import (
    Position,
    wants_tools,
)
from shortlist.engine.model.interface import Message, Prompt, Reply
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.asking import conversations, prompt, proposals, tools
from shortlist.hiring.asking.focus import Focus
from shortlist.hiring.asking.lookups import Findings, Lookups
from shortlist.hiring.asking.state import conversation_state, running_turn
from shortlist.hiring.asking.tables import Conversation, Turn
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right
from shortlist.hiring.threads import rows

# A tool that is not here is an owner's alone.
_NEEDS: dict[type[tools.Tool], Right] = {
    **dict.fromkeys((tools.Search, tools.NextPage, tools.Open, tools.Explain), Right.READ),
    **dict.fromkeys((tools.Compare, tools.Figures), Right.READ),
    tools.ProposeNote: Right.NOTE,
    **dict.fromkeys((tools.ProposeVerdict, tools.ProposeExtension), Right.DECIDE),
}


@dataclass(frozen=True)
class Call:
    position: Position
    role: str
    prompt: Prompt
    most_usd: float


@dataclass(frozen=True)
class ToolResults:
    position: Position
    focus_before: Focus
    message: Message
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
    request = Prompt(turn.system, turn.messages, tools.DEFINITIONS)
    if (most := turns.reserve(tx, conversation, turn, request)) is None:
        return None
    _charge(role, most)
    return Call(turns.position(turn), role.slug, request, most)


def finish_call(tx: Tx, call: Call, reply: Reply) -> None:
    _charge(rows.lock_role(tx, call.role), usd := turns.correction(tx, call.most_usd, reply))
    conversation = conversations.lock(tx, call.position.conversation_id)
    turn = tx.get(Turn, (call.position.conversation_id, call.position.turn))
    if conversation and turn:
        turns.keep_reply(tx, conversation, turn, call.position, usd, reply)


def use_tools(tx: Tx, conversation_id: str) -> ToolResults | None:
    """Only reads, so that a long search keeps no writer waiting."""
    conversation = tx.get(Conversation, conversation_id)
    turn = running_turn(tx, conversation)
    if conversation is None or turn is None or not wants_tools(turn):
        return None
    lookups = Lookups(tx, rows.role(tx, conversation.role), conversation.focus, turn)
    found = lookups.findings
    asker = tx.get_one(Reviewer, conversation.reviewer_id)

    def run(name: str, given: object) -> object:
        tool = tools.read(name, given)
        access.admit(tx, asker, _NEEDS.get(type(tool), Right.MANAGE), role=conversation.role)
        return lookups.run(tool)

    message, left = turns.answer_tools(turn, run, lambda: bool(found.ending))
    if found.ending and any(name.startswith("propose") for name in left):
        rest = "Proposals come one at a time, so ask again for the rest."
        found.ending = found.ending[0], f"{found.ending[1]} {rest}"
    return ToolResults(turns.position(turn), conversation.focus, message, found)


def keep_results(tx: Tx, results: ToolResults) -> None:
    """If someone in them was erased meanwhile they are dropped, and the tools are used again."""
    findings = results.findings
    shown = set(findings.references.given.values())
    if rows.hold_off_erasure(tx, shown) != shown:
        return
    conversation = conversations.lock(tx, results.position.conversation_id)
    turn = running_turn(tx, conversation)
    if conversation is None or turn is None:
        return
    if (turns.position(turn), conversation.focus) != (results.position, results.focus_before):
        return
    conversations.keep_focus(tx, conversation, findings.references)
    turn.cards = [*turn.cards, *findings.cards]
    turn.messages = [*turn.messages, results.message]
    if findings.proposal:
        proposals.make(tx, conversation, findings.proposal)
    if findings.ending:
        turns.end_turn(turn, *findings.ending)


CONVERSATIONS = turns.Conversations(
    state=conversation_state,
    begin_call=begin_call,
    finish_call=finish_call,
    use_tools=use_tools,
    keep_results=keep_results,
    expire_proposal=proposals.expire,
    forget=conversations.forget,
)


def _write_opening(tx: Tx, role: Role, conversation: Conversation, turn: Turn) -> None:
    before = select(Turn).where(Turn.conversation_id == conversation.id, Turn.number < turn.number)
    latest = tx.exec(before.order_by(col(Turn.number).desc()).limit(TURNS_RECALLED)).all()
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


def _charge(role: Role, usd: float) -> None:
    """The role's total names nobody, so it outlasts the conversation."""
    role.asking_cost_usd = round(role.asking_cost_usd + usd, 8)
