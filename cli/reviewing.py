"""`verdict`, `undo` and `retry`."""

from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json
from shortlist.engine.errors import Conflict, Refused
from shortlist.engine.idempotent import SendStatus
from shortlist.hiring.admin import recovery
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import IN_UNDO_WINDOW, Decision, Stage
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.application import application_view
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.team.access import Right

Id = Annotated[str, typer.Argument(metavar="ID", help="The application's id.")]


def verdict(
    application_id: Id,
    decision: Annotated[Decision, typer.Argument(case_sensitive=False)],
    revision: Annotated[int, typer.Option(help="The revision that you saw in the queue.")],
    note: str = "",
    total: Annotated[int | None, typer.Option(help="Override the total.")] = None,
    reviewer: wiring.As = None,
    as_json: AsJson = False,
    paragraph: Annotated[str, typer.Option(help="Your own words, added to the mail.")] = "",
) -> None:
    """Invite, advance, decline or hire. The mail goes after the role's undo window."""
    with wiring.writing() as tx:
        verdicts.decide(
            tx,
            application_id,
            by=wiring.acting(tx, reviewer, Right.DECIDE, application_id=application_id),
            decision=decision,
            revision=revision,
            note=note,
            total=total,
            paragraph=paragraph.strip(),
        )
        now = application_view(tx, application_id)
    _show(now, as_json)


def undo(application_id: Id, reviewer: wiring.As = None, as_json: AsJson = False) -> None:
    """Take back a verdict whose mail has not gone."""
    with wiring.writing() as tx:
        by = wiring.acting(tx, reviewer, Right.DECIDE, application_id=application_id)
        verdicts.undo(tx, application_id, by=by)
        now = application_view(tx, application_id)
    _show(now, as_json)


def retry(
    application_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="The application's id.")
    ] = None,
    unknown: Annotated[
        bool, typer.Option("--unknown", help="Also resend mail that may already have arrived.")
    ] = False,
    reviewer: wiring.As = None,
    as_json: AsJson = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every score and mail that gave up, for everyone.")
    ] = False,
) -> None:
    """Try again the scoring or the mail that gave up, for one application or for all."""
    if everything == bool(application_id) or (everything and unknown):
        raise Refused("Give an application's ID, or else --all. --unknown needs an ID.")
    if application_id is None:
        with wiring.writing() as tx:
            retried = recovery.retry_all(tx, by=wiring.acting(tx, reviewer).name)
        say_json(retried) if as_json else say(retried.in_words)
        return
    wanted = (SendStatus.FAILED, SendStatus.UNKNOWN) if unknown else (SendStatus.FAILED,)
    with wiring.writing() as tx:
        by = wiring.acting(tx, reviewer, Right.DECIDE, application_id=application_id).name
        mails = [
            m for m in timeline(tx, application_id).mails if m.can_resend and m.status in wanted
        ]
        scoring_failed = Flag.SCORING_FAILED in application_view(tx, application_id).flags
        if not mails and not scoring_failed:
            raise Conflict("Nothing has failed here. To resend a mail in doubt, add --unknown.")
        if scoring_failed:
            interventions.retry_scoring(tx, application_id, by=by)
        for mail in mails:
            resending.resend(tx, mail.id, by=by)
        now = application_view(tx, application_id)
    _show(now, as_json)


def _show(now: Application, as_json: bool) -> None:
    if as_json:
        say_json(now)
        return
    say(f"{now.name} is at “{now.stage}”, revision {now.revision}.")
    if now.stage is Stage.DECLINING and now.offer and now.offer.status == "withdrawn":
        say("Their offer is withdrawn.")
    if now.stage in IN_UNDO_WINDOW:
        say(f"`shortlist undo {now.id}` takes it back until {instant(now.next_deadline)}.")
