"""Carries out the model's tools. They run in a reading transaction, and so change nothing."""

from typing import Any

from shortlist.engine.conversation.tables import Ending
from shortlist.engine.conversation.tools import Lookups
from shortlist.engine.errors import Refused
from shortlist.engine.language.formats import when
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import Decision, Stage, decisions_at
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.asking import disclosure, redaction, role_lookups, search, staleness, tools
from shortlist.hiring.asking.conversations import keep_focus
from shortlist.hiring.asking.focus import Cursor, Proposal, References, Seen
from shortlist.hiring.asking.tables import Card, Conversation, Row, Turn
from shortlist.hiring.review.application import application_view, describe
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.roles.rubric import TOP_LEVEL
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

PAGE = 8
Told = dict[str, Any]


# A tool that is not here is an owner's alone.
_NEEDS: dict[type, Right] = {
    **dict.fromkeys((tools.Search, tools.NextPage, tools.Open, tools.Explain), Right.READ),
    **dict.fromkeys((tools.Compare, tools.Figures), Right.READ),
    tools.ProposeNote: Right.NOTE,
    **dict.fromkeys((tools.ProposeVerdict, tools.ProposeExtension), Right.DECIDE),
}


def right_needed(tool: type) -> Right:
    return _NEEDS.get(tool, Right.MANAGE)


def row(ref: int, one: Application, criterion: str | None = None, quote: str = "") -> Row:
    made = Row(ref=ref, stage=one.stage, summary=one.reason, quote=quote)
    if score := next((score for score in one.scores if score.criterion == criterion), None):
        made.level = f"{score.title}: {score.score} of {TOP_LEVEL}"
        made.quote = quote or score.quote
    return made


class ApplicantLookups(Lookups):
    def __init__(self, tx: Tx, conversation: Conversation, turn: Turn) -> None:
        self._tx, self._role, self._turn = tx, rows.role(tx, conversation.role), turn
        self._asker = tx.get_one(Reviewer, conversation.reviewer_id)
        self._refs, self._cards = References(conversation.focus), list[Card]()
        self.focus = self._refs.focus

    def can_be_kept(self, tx: Tx) -> bool:
        """Not if someone in them was erased meanwhile."""
        shown = set(self._refs.given.values())
        return rows.hold_off_erasure(tx, shown) == shown

    def keep(self, tx: Tx, conversation: Conversation, turn: Turn) -> None:
        keep_focus(tx, conversation, self._refs)
        turn.cards = [*turn.cards, *self._cards]
        if self.ending and any(call.name.startswith("propose") for call in self.skipped):
            rest = "Proposals come one at a time, so ask again for the rest."
            self.ending = self.ending[0], f"{self.ending[1]} {rest}"

    def run(self, tool: tools.Tool) -> Told:
        access.admit(self._tx, self._asker, right_needed(type(tool)), role=self._role.slug)
        match tool:
            case tools.Search(refine=True):
                changed = {name: getattr(tool, name) for name in tool.model_fields_set}
                return self._list(self._refs.focus.filters.model_copy(update=changed), None)
            case tools.Search():
                return self._list(tool, None)
            case tools.NextPage():
                if self._refs.focus.cursor is None:
                    raise Refused("There is no next page. Search again.")
                return self._list(self._refs.focus.filters, self._refs.focus.cursor)
            case tools.Open():
                return self._open(tool.ref, explain=False)
            case tools.Explain():
                return self._open(tool.ref, explain=True)
            case tools.Compare():
                return self._compare(list(dict.fromkeys(tool.refs)))
            case tools.PreviewRubric():
                return self._show(*role_lookups.preview(self._tx, self._role, tool, self._refs))
            case tools.ProposeVerdict() | tools.ProposeNote() | tools.ProposeExtension():
                return self._propose(tool)
            case _:
                return self._show(*role_lookups.figures(self._tx, self._role))

    def _list(self, filters: tools.Search, cursor: Cursor | None) -> Told:
        found = search.find(self._tx, self._role, filters)
        today, notes = self._tx.now.astimezone(self._role.file.zone).date(), found.left_out
        is_ranked_anew = cursor and filters.uses_scores and cursor.basis != found.basis
        if cursor and (cursor.day != today or is_ranked_anew):
            why = "The scores have changed" if is_ranked_anew else "That list was of another day"
            cursor, notes = None, [f"{why}, so the search ran again from the start.", *notes]
        rest = [match for match in found.matches if cursor is None or match.place > cursor.after]
        page, passed = rest[:PAGE], cursor.passed if cursor else 0
        people = describe(self._tx, [match.application for match in page])
        told = [
            disclosure.in_a_list(one, found.basis)
            | ({"cv_line": redaction.quotable(match.masked_line)} if match.masked_line else {})
            for one, match in zip(people, page, strict=True)
        ]
        refs = self._refs.replace_list([self._seen(match.application) for match in page], told)
        focus = self._refs.focus
        focus.filters = filters.model_copy(update={"refine": False})
        if len(rest) > PAGE:
            after = page[-1].place
            focus.cursor = Cursor(after=after, passed=passed + PAGE, day=today, basis=found.basis)
        count = passed + len(rest)
        extent = f"Showing {passed + 1} to {passed + len(page)} of {count}."
        listed = zip(refs, people, page, strict=True)
        card = Card(
            title=found.title,
            rows=[row(ref, one, filters.criterion, match.line) for ref, one, match in listed],
            notes=(["Nobody fits."] if not page else [extent] if count > len(page) else []) + notes,
        )
        result = {"count": count, "list": focus.listed, "has_next_page": bool(focus.cursor)}
        return self._show(result | {"open": focus.opened, "notes": notes}, card)

    def _open(self, ref: int, *, explain: bool) -> Told:
        then, zone = self._refs.resolve(ref), self._role.file.zone
        application, one = rows.application(self._tx, then.id), application_view(self._tx, then.id)
        changes = staleness.changes(self._tx, then, self._seen(application))
        self._refs.open(ref, self._seen(application))
        told = {"ref": ref, "has_changed": bool(changes)} | disclosure.in_full(one, zone)
        if explain and self._role.file.rubric and Flag.PERSON_ONLY not in one.flags:
            masked = search.masked_lines(self._tx.get_one(Cv, application.cv_id).lines, application)
            told["evidence"] = disclosure.evidence(one, masked)
        notes = [f"Since you last looked: {' '.join(changes)}"] if changes else []
        notes += [flag.meaning for flag in one.flags if flag.meaning != one.reason]
        if one.booking:
            notes.append(f"The interview is on {when(one.booking.start, zone)}.")
        elif one.next_deadline:
            notes.append(f"The next deadline is {when(one.next_deadline, zone)}.")
        card = Card(title="Open", rows=[row(ref, one)], scores=one.scores, notes=notes)
        # Opening and then explaining would show the same card twice.
        return told if card in [*self._turn.cards, *self._cards] else self._show(told, card)

    def _compare(self, refs: list[int]) -> Told:
        applications = [rows.application(self._tx, self._refs.resolve(ref).id) for ref in refs]
        people = describe(self._tx, applications)
        basis, *others = {disclosure.basis_of(one) for one in people}
        if basis is None or others:
            each = (
                f"{redaction.tag(ref)} has "
                + (f"version {one.rubric_version} by {one.scorer}" if one.scorer else "no score")
                for ref, one in zip(refs, people, strict=True)
            )
            raise Refused(f"Only one rubric version and scorer compare: {', '.join(each)}.")
        levels = zip(*(one.scores for one in people), strict=True)
        table = [
            ["Criterion", *map(redaction.tag, refs)],
            *([across[0].title, *(str(one.score) for one in across)] for across in levels),
            [f"Total, of {people[0].out_of}", *(str(one.total) for one in people)],
        ]
        told = {ref: disclosure.in_a_list(p, basis) for ref, p in zip(refs, people, strict=True)}
        title = f"Under rubric version {basis[0]}, by {basis[1]}"
        return self._show({"by_ref": told}, Card(title=title, table=table))

    def _propose(self, tool: tools.Propose) -> Told:
        latest = self._refs.resolve(tool.ref)
        then = self._refs.focus.when_asked.get(latest.id, latest)
        now = self._seen(rows.application(self._tx, then.id))
        if changes := staleness.changes(self._tx, then, now):
            # The turn ends here, or the model could look again and propose as if nothing had moved.
            self._open(tool.ref, explain=False)
            self.ending = Ending.CHANGED, f"Nothing was proposed. {' '.join(changes)}"
            return {}
        expires_at = self._tx.settings.proposal_lasts.after(self._tx.now)
        proposal = Proposal(turn=self._turn.number, ref=tool.ref, seen=now, expires_at=expires_at)
        if isinstance(tool, tools.ProposeExtension):
            if now.deadline is None and now.stage is not Stage.OFFERED:
                raise Refused(f"At “{now.stage}” there is no deadline to extend.")
            proposal.length = tool.length
        else:
            proposal.note = redaction.with_details(tool.note, self._turn.details)
        if isinstance(tool, tools.ProposeVerdict):
            if tool.decision not in (allowed := decisions_at(now.stage)):
                # An offer has terms, which only a person gives, on its own page.
                names = ", ".join(one for one in allowed if one is not Decision.OFFER)
                raise Refused(f"At “{now.stage}” the verdicts are: {names or 'none'}.")
            proposal.decision = tool.decision
        if isinstance(tool, tools.ProposeNote) and not proposal.note:
            raise Refused("Write the note.")
        self._refs.open(tool.ref, now)
        self._refs.focus.proposal = proposal
        self.ending = Ending.PROPOSED, f"Proposed: {proposal.in_words}."
        return {}

    def _seen(self, application: ApplicationRow) -> Seen:
        return staleness.seen_now(application, self._role)

    def _show(self, told: Told, card: Card) -> Told:
        self._cards.append(card)
        return told
