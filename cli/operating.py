"""`status` and `resume`, the operator's commands."""

import asyncio

from cli import wiring
from cli.output import AsJson, instant, say, say_json
from shortlist.engine import installation, outages
from shortlist.engine.faults import PROVIDERS
from shortlist.engine.text import counted
from shortlist.hiring.admin import status as view
from shortlist.hiring.applications import faults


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
