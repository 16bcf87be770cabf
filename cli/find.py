"""`find`, which shows all that has happened to an applicant."""

import asyncio
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json, total
from server.temporal import history_link, runs_of
from shortlist.hiring.review import listing
from shortlist.hiring.review.timeline_entries import entries


def find(
    text: Annotated[str, typer.Argument(metavar="EMAIL_OR_NAME")],
    as_json: AsJson = False,
    reviewer: wiring.SeenBy = None,
) -> None:
    """Show each matching application: its stage, deadline, mail, timeline and every run."""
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
