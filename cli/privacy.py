"""Erasure, export and holds, as commands."""

from pathlib import Path
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, Yes, confirm, instant, say, say_json, table
from cli.reviewing import Id
from shortlist.engine import erasures
from shortlist.engine.errors import Refused
from shortlist.hiring.applications import rows
from shortlist.hiring.privacy import erasure
from shortlist.hiring.privacy import export as exports
from shortlist.hiring.retention import holds as retention

Who = Annotated[
    str, typer.Argument(metavar="ID_OR_EMAIL", help="One application, or all under an address.")
]


def erase(who: Who, yes: Yes = False, reviewer: wiring.As = None, as_json: AsJson = False) -> None:
    """Erase one application, or everything under an address, for good."""
    with wiring.database() as database:
        with database.read() as tx:
            by = wiring.acting(tx, reviewer, application_id=None if "@" in who else who).name
            what = f"everything under {who}" if "@" in who else rows.application(tx, who).name
        confirm(f"Erase {what}? It cannot be undone.", yes=yes)
        with database.write() as tx:
            operation = erasure.erase_address if "@" in who else erasure.erase_application
            receipt = erasures.receipt(tx, operation(tx, who, by=by).id)
    if as_json:
        say_json(receipt)
        return
    say(f"Erased {sum(receipt.rows.values())} rows. Receipt: {receipt.id}")
    say("A worker now deletes the histories and looks again. See `shortlist receipts`.")


def receipts(as_json: AsJson = False) -> None:
    """List the receipts for erasures."""
    with wiring.reading() as tx:
        found = erasures.receipts(tx)
    if as_json:
        say_json(found)
        return
    table(
        ["Receipt", "Asked", "On the word of", "Applications", "Rows", "Runs", "Checked"],
        [
            (
                r.id,
                instant(r.requested_at),
                r.by,
                r.rows.get("thread", 0),  # The table of applications.
                sum(r.rows.values()),
                r.runs,
                instant(r.checked_at) if r.checked_at else "not yet",
            )
            for r in found
        ],
    )


def export(
    who: Who,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False)] = Path("export.zip"),
) -> None:
    """Write everything stored on one person to a ZIP: readable JSON, and their files."""
    with wiring.reading() as tx:
        data = (exports.export_address if "@" in who else exports.export_application)(tx, who)
    try:
        output.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise Refused(f"Cannot make {output}: {error.strerror}. Choose another --output.") from None
    output.write_bytes(data)
    say(f"Wrote {output}. Erasure does not reach this copy, so delete it once it is sent.")


def hold(
    application_id: Id,
    reason: Annotated[str, typer.Argument(help="Why it must be kept.")] = "",
    lift: Annotated[bool, typer.Option("--lift", help="End the hold.")] = False,
    reviewer: wiring.As = None,
) -> None:
    """Keep one application past its erasure date, or lift that hold."""
    with wiring.writing() as tx:
        by = wiring.acting(tx, reviewer, application_id=application_id).name
        if lift:
            retention.lift_hold(tx, application_id, by=by)
        else:
            retention.hold(tx, application_id, reason, by=by)
    say("The hold is lifted." if lift else "It is held until the hold is lifted.")


def holds(as_json: AsJson = False) -> None:
    """List the applications that are held."""
    with wiring.reading() as tx:
        found = retention.holds(tx)
    if as_json:
        say_json(found)
        return
    table(
        ["Id", "Name", "Role", "By", "Since", "Reason"],
        [(h.id, h.name, h.role, h.by, instant(h.at), h.reason) for h in found],
    )
