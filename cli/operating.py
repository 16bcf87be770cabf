"""`find`, `status` and `resume`, the operator's commands."""

import asyncio
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json, total
from shortlist.engine import installation, outages
from shortlist.engine.faults import PROVIDERS
from shortlist.engine.text import counted
from shortlist.hiring.admin import status as view
from shortlist.hiring.applications import faults
from shortlist.hiring.review import listing
from shortlist.hiring.review.timeline import entries


def find(
    text: Annotated[str, typer.Argument(metavar="EMAIL_OR_NAME")],
    as_json: AsJson = False,
    reviewer: wiring.SeenBy = None,
) -> None:
    """Show each matching application: its stage, deadline, mail, timeline and every run."""
    from server.temporal import history_link, runs_of

    with wiring.reading(reviewer) as tx:
        found = [
            (a, entries(tx, a.id), history_link(tx.settings, a.workflow_id))
            for a in listing.search(tx, text, limit=200)
        ]
    runs = asyncio.run(runs_of(tx.settings, [a.workflow_id for a, _, _ in found])) if found else {}
    if as_json:
        say_json(
            [
                dict(a) | {"timeline": e, "history_url": url, "runs": runs[a.workflow_id]}
                for a, e, url in found
            ]
        )
        return
    if not found:
        say("Nobody matches.")
    for one, events, url in found:
        say(f"{one.name} <{one.email}>, {one.role}")
        say(f"  Id:             {one.id}")
        say(f"  Stage:          {one.stage}, revision {one.revision}, {total(one)}")
        say(f"  Next deadline:  {instant(one.next_deadline)}")
        say(f"  Mail:           {', '.join(f'{m.kind} ({m.status})' for m in one.mails) or 'none'}")
        say(f"  Workflow:       {one.workflow_id}")
        say(f"  History:        {url or 'start Temporal, or set SHORTLIST_TEMPORAL_UI_URL'}")
        for run in runs[one.workflow_id]:
            where = run["history_url"] or run["run_id"]
            say(f"  Run:            {instant(run['started_at'])}, {run['status']}: {where}")
        for event in events:
            by = f" by {event.by}" if event.by else ""
            say(f"    {instant(event.at)}  {event.kind}{by}  {event.detail}".rstrip())
        say()


def status(as_json: AsJson = False) -> None:
    """Show queue sizes, undelivered events, paused work, and whether a worker is polling."""
    from server import temporal

    with wiring.reading() as tx:
        now, name, settings = view.status(tx), installation.row(tx).name, tx.settings
    polling = asyncio.run(temporal.workers_polling(settings, name))
    if as_json:
        say_json(dict(now) | {"temporal_up": polling is not None, "workers_polling": polling or 0})
        return
    lines = {
        "Workers polling": "none: Temporal does not answer" if polling is None else polling,
        "Scorer": now.scorer,
        "Mail": "sent by SMTP" if now.sends_mail else "captured, not sent",
        "Applications": ", ".join(f"{n} {stage}" for stage, n in now.stages.items()) or "none",
        "Awaiting a score": now.awaiting_score,
        "Mail to send": now.awaiting_send,
        "Mail in trouble": f"{now.failed_mail} failed, {now.unknown_mail} unknown, "
        f"{now.bounced_mail} bounced",
        "Promises due in 24 h": now.promises_at_risk,
        "Undelivered events": now.undelivered_events,
        "The oldest of them": instant(now.oldest_undelivered_at),
        "Events to post": now.events_to_post,
        "Scoring has cost": f"${now.cost_usd:.2f}",
        "Paused work": "see below" if now.faults else "none",
    }
    for label, value in lines.items():
        say(f"{label + ':':22}{value}")
    for fault in now.faults:
        say(f"Paused since {instant(fault.since)}. {fault.reason} {fault.way_out}")
    for notice in now.notices:
        say(notice)


def resume() -> None:
    """Resume all paused work. A provider that is down is probed at once."""
    with wiring.writing() as tx:
        count = faults.resume(tx, by=wiring.OPERATOR)
        is_probed = any(outages.is_down(tx, name) for name in PROVIDERS)
    say(f"Resumed {counted(count, 'application')}.")
    if is_probed:
        say("One item tries the provider first. If that fails, the work is paused again.")
