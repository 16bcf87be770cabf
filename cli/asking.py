"""`shortlist ask`. It stores each question, and reads what a running worker makes of it."""

import time
from dataclasses import dataclass
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, say, say_json, table
from shortlist.engine.conversation.tables import Ending
from shortlist.engine.errors import Conflict, Invalid, Refused
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.asking import conversations, proposals, questions
from shortlist.hiring.asking.transcript import (
    NO_WORKER,
    ProposalSeen,
    Transcript,
    TurnSeen,
    transcript,
)
from shortlist.hiring.reports import role as role_view
from shortlist.hiring.team.access import Right

_POLL_SECONDS = 0.1
TurnNumber = Annotated[
    int | None, typer.Option(metavar="TURN", help="That turn's proposal, with --conversation.")
]


def ask(
    question: Annotated[
        list[str] | None, typer.Argument(help="With none, asks one after another.")
    ] = None,
    role: Annotated[str | None, typer.Option(help="Needed if several are open.")] = None,
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Go on with it.")] = None,
    confirm: TurnNumber = None,
    dismiss: TurnNumber = None,
    reviewer: wiring.As = None,
    as_json: AsJson = False,
) -> None:
    """Ask about a role's applicants in plain words. Nothing changes until you confirm it."""
    turn = dismiss if confirm is None else confirm
    if turn is not None and (question or not conversation or None not in (confirm, dismiss)):
        raise Refused("Give --conversation and one of --confirm or --dismiss, with no question.")
    if as_json and not question and turn is None:
        raise Refused("With --json, give the question on the command line.")
    with wiring.database() as database:
        with database.read() as tx:
            conversations.require_a_model(tx)
            by = wiring.acting(tx, reviewer, Right.READ)
            slug = transcript(tx, conversation, by).role if conversation else _role(tx, role)
        talk = _Talk(database, by, slug, conversation or "")
        if turn is not None:
            _answer_once(talk, turn, yes=confirm is not None, as_json=as_json)
        elif question:
            _ask_once(talk, " ".join(question), as_json=as_json)
        else:
            _converse(talk)


@dataclass
class _Talk:
    database: Database
    by: Reviewer
    role: str
    id: str

    def ask(self, question: str) -> Transcript:
        with self.database.write() as tx:
            id = self.id or conversations.begin(tx, self.role, by=self.by).id
            questions.ask(tx, id, question, by=self.by)
        self.id = id
        try:
            while (now := self.read()).is_working:
                if now.is_unattended:
                    raise Refused(NO_WORKER)
                time.sleep(_POLL_SECONDS)
        except (Refused, KeyboardInterrupt):
            # Or a worker would later pay for an answer that nobody is waiting for.
            with self.database.write() as tx:
                conversations.stop(tx, self.id, by=self.by)
            raise
        return now

    def answer(self, turn: int, *, yes: bool) -> TurnSeen:
        with self.database.write() as tx:
            (proposals.confirm if yes else proposals.dismiss)(tx, self.id, turn, by=self.by)
        return next(one for one in self.read().turns if one.number == turn)

    def read(self) -> Transcript:
        with self.database.read() as tx:
            return transcript(tx, self.id, self.by)


def _converse(talk: _Talk) -> None:
    say(f"Ask about “{talk.role}” as {talk.by.name}. An empty line ends the conversation.")
    try:
        while question := input("\n> ").strip():
            try:
                _show(now := talk.ask(question))
                if now.proposal:
                    yes = input("Confirm? [y/N] ").strip().lower() in ("y", "yes")
                    say(talk.answer(now.proposal.turn, yes=yes).outcome)
            except (Invalid, Conflict) as error:
                say(str(error))
    except (EOFError, KeyboardInterrupt):
        say()


def _ask_once(talk: _Talk, question: str, *, as_json: bool) -> None:
    now = talk.ask(question)
    if as_json:
        say_json(now)
    else:
        _show(now)
        then = f"--confirm {now.proposal.turn}" if now.proposal else "QUESTION"
        say(f"Next: shortlist ask --as {talk.by.email} --conversation {now.id} {then}")
    if now.turns[-1].ending is Ending.FAILED:
        raise typer.Exit(1)


def _answer_once(talk: _Talk, turn: int, *, yes: bool, as_json: bool) -> None:
    answered = talk.answer(turn, yes=yes)
    if yes and not answered.carried_out:
        raise Refused(answered.outcome)
    if as_json:
        say_json(talk.read())
    else:
        say(answered.outcome)


def _role(tx: Tx, slug: str | None) -> str:
    if slug:
        return role_view.role(tx, slug).slug
    every = role_view.roles(tx)
    match [one for one in every if one.closed_at is None] or every:
        case [only]:
            return only.slug
        case []:
            raise Refused("There is no role to ask about. Run `shortlist role apply FILE`.")
        case several:
            raise Refused(f"Say which role, with --role: {', '.join(r.slug for r in several)}.")


def _show(now: Transcript) -> None:
    turn = now.turns[-1]
    for card in turn.cards:
        say(f"\n{card.title}")
        for row in card.rows:
            say(f"  #{row.ref} {row.name} <{row.email}>, at “{row.stage}”. {row.summary}")
            if row.level or row.quote:
                say("      " + " ".join(filter(None, [row.level, row.quote and f"“{row.quote}”"])))
        if card.scores:
            scores = [(one.title, one.score, "\n".join(one.quotes)) for one in card.scores]
            table(["Criterion", "Score", "From the CV"], scores)
        if card.table:
            table(card.table[0], card.table[1:])
        for note in card.notes:
            say(f"  {note}")
    if turn.ending is not Ending.PROPOSED or not now.proposal:
        say(f"\n{turn.answer}")
    if now.proposal:
        _show_proposal(now.proposal)
    at_most = "at most " if turn.cost_is_a_bound else ""
    say(f"(Cost {at_most}${turn.cost_usd:.4f}, and ${now.cost_usd:.4f} in all.)")


def _show_proposal(proposal: ProposalSeen) -> None:
    say(f"\nProposed, and not yet done: {proposal.action}")
    note = [f"Note: {proposal.note}"] if proposal.note else []
    who = f"{proposal.applicant.email}, at “{proposal.stage}”. {proposal.summary}"
    for line in (who, *proposal.warnings, *note, proposal.consequence):
        say(f"  {line}")
