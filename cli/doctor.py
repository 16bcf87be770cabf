"""`doctor`: whether this installation is fit for a real role, and how to mend what is not."""

import asyncio
from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, say, say_json
from server.doctor import Check, examine
from server.doctor_checks import Checks, WithATestNotification
from shortlist.engine.errors import Invalid
from shortlist.engine.text import mail_address

_JSON_KEYS = ("check", "ok", "detail", "to_do")


def doctor(
    send_to: Annotated[str | None, typer.Option(metavar="EMAIL", help="Send a test mail.")] = None,
    only: Annotated[list[Check] | None, typer.Option(help="Run just this check.")] = None,
    as_json: AsJson = False,
    notify: Annotated[bool, typer.Option("--notify", help="Send a test notification.")] = False,
) -> None:
    """Check everything that a real role needs. Exits 1 if any check fails."""
    side = WithATestNotification if notify else Checks
    report(side, only or list(Check), send_to, as_json=as_json)


def report(side: type[Checks], checks: list[Check], send_to: str | None, *, as_json: bool) -> None:
    try:
        address = mail_address(send_to) if send_to else None
    except ValueError as error:
        raise Invalid({"--send-to": str(error)}) from None
    results = asyncio.run(examine(wiring.settings(), checks, address, side))
    if as_json:
        say_json([{name: getattr(one, name) for name in _JSON_KEYS} for one in results])
    else:
        for result in results:
            word = "to do" if result.to_do else "ok" if result.ok else "FAILED"
            say(f"{word:8}{result.check:12}{result.detail}")
    if not all(result.ok for result in results):
        raise typer.Exit(1)
