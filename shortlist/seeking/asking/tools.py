"""What the model can ask for. Every tool only reads, and a proposal changes only the focus."""

from typing import Literal

from pydantic import BaseModel, Field

from shortlist.cv.masking import mask_text
from shortlist.engine.conversation.cleaning import Cleaned, cleaned
from shortlist.engine.conversation.tables import Ending
from shortlist.engine.conversation.tools import Lookups
from shortlist.engine.errors import Refused
from shortlist.engine.store.database import Tx
from shortlist.seeking.asking.focus import Action, Filters, Focus, Proposal, Ref
from shortlist.seeking.asking.tables import SearchConversation, SearchTurn
from shortlist.seeking.fit import limits
from shortlist.seeking.profile.search_file import Wants
from shortlist.seeking.pursuits import views as pursuits
from shortlist.seeking.pursuits.rows import MAY_HAVE_GONE
from shortlist.seeking.pursuits.views import Card
from shortlist.seeking.search import rows, views
from shortlist.seeking.search.tables import Stage, StoredPosting

LISTED_AT_ONCE = 5
MOST_LISTED = 100
_PROPOSED = {
    "pursue": "Shall I prepare an application for “{}”? You will see it before anything is sent.",
    "approve": "This is exactly what will go for “{}”. Do you approve it?",
    "skip": "Shall I skip “{}”?",
    "redraft": "Shall I have the letter for “{}” drafted again? You will see it first.",
}


class More(BaseModel, extra="forbid"):
    """Lists the next postings under the same filters."""


class Read(BaseModel, extra="forbid"):
    """Gives one posting's fit, its reasons and its documents, and makes it the open one."""

    ref: str


class Propose(BaseModel, extra="forbid"):
    """Asks the user to confirm one action, and ends your turn. Nothing happens unless they do."""

    ref: str
    action: Literal["apply", "skip", "redraft"]
    wish: Cleaned = Field(default="", max_length=300, description="What a redraft is to change.")


TOOLS: dict[str, type[BaseModel]] = {
    "search_postings": Filters,
    "more_postings": More,
    "read_posting": Read,
    "propose": Propose,
}


class PostingLookups(Lookups):
    def __init__(self, tx: Tx, conversation: SearchConversation, turn: SearchTurn) -> None:
        self.tx, self.turn, self.shown = tx, turn.number, turn.shown
        self.focus: Focus = conversation.focus.model_copy(deep=True)

    def keep(self, tx: Tx, conversation: SearchConversation, turn: SearchTurn) -> None:
        conversation.focus, turn.shown = self.focus, [] if self.ending else self.shown

    def run(self, tool: BaseModel) -> object:
        match tool:
            case Filters():
                self.focus.filters, self.focus.listed = tool, []
                return self._list()
            case Read():
                return self._read(tool.ref)
            case Propose():
                return self._propose(tool)
            case _:
                return self._list(more=True)

    def _list(self, *, more: bool = False) -> object:
        focus = self.focus
        if focus.filters is None or (more and not focus.listed):
            raise Refused("No list from today can be continued. Search again.")
        if len(focus.listed) >= MOST_LISTED:
            raise Refused("That is as many as one search lists. Search with narrower filters.")
        filters, found = focus.filters, list[StoredPosting]()
        seen = {focus.refs[ref].posting_id for ref in focus.listed}
        wants = Wants.model_construct(
            workplace=[filters.workplace] if filters.workplace else [],
            pay_at_least=filters.pay_at_least,
            currency=filters.currency or rows.search(self.tx).file.wants.currency,
        )
        if wants.lacks_a_currency:
            raise Refused("Pay cannot be compared without a currency. Ask the user which is meant.")
        for one in views.in_order(self.tx, filters.words, filters.stage):
            if one.id in seen:
                continue
            if not limits.passed_over(limits.check(one.summary, wants, self.tx.now)):
                found.append(one)
            if len(found) > LISTED_AT_ONCE:
                break
        listed = {self._ref_for(one): one for one in found[:LISTED_AT_ONCE]}
        focus.listed += listed
        self.shown = [one.id for one in listed.values()]
        postings = [facts(ref, one) for ref, one in listed.items()]
        return {"postings": postings, "has_more": len(found) > LISTED_AT_ONCE}

    def _read(self, ref: str) -> object:
        stored, card = self._open(ref)
        profile, packet = rows.search(self.tx).profile, card.pursuit and card.pursuit.packet
        masked = dict(zip(profile.lines, profile.masked, strict=True))
        self.shown = [stored.id]
        return facts(ref, stored) | {
            "reason": self._masked(card.reason or ""),
            "limits": [self._masked(check.reason) for check in card.limits],
            "requirements": [
                one.model_dump(include={"text", "must", "met"})
                | {"cv": [masked[quote] for quote in one.quotes if quote in masked]}
                for one in card.requirements
            ],
            "letter": self._masked(packet.letter.text) if packet and packet.letter else None,
            "unanswered": [one.label for one in packet.unanswered] if packet else [],
        }

    def _propose(self, tool: Propose) -> object:
        """The posting is read again here, whatever the model was told of it earlier."""
        stored, card = self._open(tool.ref)
        action = _action(tool, card)
        self.focus.proposal = Proposal(
            turn=self.turn,
            action=action,
            posting_id=stored.id,
            revision=card.revision,
            wish=" ".join(tool.wish.split()),
            expires_at=self.tx.settings.proposal_lasts.after(self.tx.now),
        )
        self.ending = Ending.PROPOSED, _PROPOSED[action].format(card.title)
        return "The user has been asked."

    def _open(self, ref: str) -> tuple[StoredPosting, Card]:
        if (known := self.focus.refs.get(ref)) is None:
            raise Refused("No posting has this ref today. Search again, and use a ref from that.")
        stored = rows.posting(self.tx, known.posting_id)
        if stored.version != known.version:
            raise Refused("This posting has changed since it was listed. Search again.")
        self.focus.open = ref
        return stored, pursuits.card(self.tx, stored.id)

    def _ref_for(self, stored: StoredPosting) -> str:
        focus, new = self.focus, Ref(posting_id=stored.id, version=stored.version)
        if ref := next((ref for ref, known in focus.refs.items() if known == new), None):
            return ref
        focus.refs_given += 1
        focus.refs[ref := f"P{focus.refs_given}"] = new
        return ref

    def _masked(self, text: str) -> str:
        person = rows.search(self.tx).file.person
        return "\n".join(mask_text(text.splitlines(), name=person.name, email=person.email))


def facts(ref: str, stored: StoredPosting) -> dict[str, object]:
    said = stored.summary.model_dump(include={"title", "company", "workplace"})
    more = {"places": stored.summary.locations[:3], "pay": views.pay_in_words(stored.summary.pay)}
    return {"ref": ref, **cleaned(said | more), "fit": stored.total, "stage": stored.stage}


def _action(tool: Propose, card: Card) -> Action:
    pursuit = card.pursuit
    if card.stage in (*MAY_HAVE_GONE, Stage.CLOSED):
        raise Refused(f"Its stage is {card.stage}, so there is nothing to propose for it.")
    if tool.action == "skip":
        return "skip"
    if card.stage is Stage.PREPARING:
        raise Refused("Its documents are still being made. Ask again in a moment.")
    is_ready = pursuit and pursuit.can_be_edited
    if tool.action == "redraft":
        if not (is_ready and pursuit and pursuit.packet and pursuit.packet.letter):
            raise Refused("It has no letter that could be drafted again.")
        return "redraft"
    if is_ready and pursuit and pursuit.unanswered:
        raise Refused("The user must first answer the employer's questions, on the posting's page.")
    return "approve" if is_ready else "pursue"
