"""`setup`: from a bare server to the owner's sign-in link."""

import asyncio
import json
import sys
import time
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer
from pydantic import ValidationError

from cli.output import Yes, confirm, say
from server import doctor_checks
from server.install import plan, system
from server.install.plan import Options, Plan
from shortlist.engine.errors import Invalid, Refused, explain
from shortlist.engine.settings import public_address
from shortlist.engine.text import Person

# In seconds.
_WAIT_FOR_A_CERTIFICATE = 20
_WAIT_FOR_A_WORKER = 180


def setup(
    url: Annotated[str, typer.Option(help="The https:// address that applicants will open.")],
    name: Annotated[str, typer.Option(help="The first owner's name.")],
    email: Annotated[str, typer.Option(help="The first owner's address.")],
    into: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", file_okay=False, help="Only write the files, under this."),
    ] = None,
    backup_dir: Annotated[
        Path | None, typer.Option(file_okay=False, help=f"In place of {plan.BACKUPS}.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1024, max=65535, help="On 127.0.0.1, in place of 8000.")
    ] = None,
    no_caddy: Annotated[
        bool, typer.Option("--no-caddy", help="You have an HTTPS proxy of your own.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Make the user, folders and secrets, start Shortlist and Caddy, and print a sign-in link.

    It shows what it will change first. It can be run again, and replaces no file that it did not
    write.
    """
    url, owner = _checked(url, name, email)
    program = Path(sys.executable).with_name("shortlist")
    options = Options(url, program, port, backup_dir, not no_caddy, into)
    try:
        planned = Plan(options)
        _show(planned, None if into else owner)
        if not into:
            confirm("Go ahead?", yes=yes)
        for step in planned.steps:
            step.do()
    except OSError as error:
        fix = " Run this as root, with sudo." if isinstance(error, PermissionError) else ""
        raise Refused(f"{error.filename}: {error.strerror}.{fix}") from None
    if into:
        say(f"The files are under {into}. No user was made, and nothing was started.")
        return
    system.wait_until_it_answers(planned.port, urlsplit(url).path)
    _require_a_worker(program)
    say(f"\nShortlist is running. {_how_it_answers(url)}")
    if no_caddy:
        say(f"Have your proxy pass requests to 127.0.0.1:{planned.port}.")
    say(f"Keep a copy of {plan.SETTINGS} off this server: a restore needs its secret key.")
    say(f"Sign in (once, within 30 minutes), and open Set-up:\n{_sign_in_link(program, owner)}")


def _checked(url: str, name: str, email: str) -> tuple[str, Person]:
    url = url if "://" in url else f"https://{url}"
    try:
        public = public_address(url)
        owner = Person(name=name, email=email)
    except ValidationError as error:
        fields = explain(error.errors()).fields.items()
        raise Invalid({f"--{key.replace('body', 'url')}": text for key, text in fields}) from None
    except ValueError as error:
        raise Invalid({"--url": str(error)}) from None
    if not public.startswith("https://") or "@" in public:
        raise Invalid({"--url": "Write it like https://jobs.example.com."})
    return public, owner


def _show(planned: Plan, owner: Person | None) -> None:
    lines = [step.says for step in planned.steps]
    if owner:
        lines.append(f"Add {owner.email} as an owner if they are new, and make a sign-in link.")
    if not planned.steps:
        say("Everything is in place.")
    if lines:
        say("This will:")
    for line in lines:
        say(f"  - {line}")
    for note in planned.notes:
        say(note)


def _how_it_answers(url: str) -> str:
    give_up_at = time.monotonic() + _WAIT_FOR_A_CERTIFICATE
    while True:
        try:
            return asyncio.run(doctor_checks.reach(url))
        except Refused as refusal:
            if time.monotonic() > give_up_at:
                return f"But {refusal} The name must lead here, with the ports 80 and 443 open."
        time.sleep(2)


def _require_a_worker(program: Path) -> None:
    """The first start fetches Temporal, and the pages answer even if that fails."""
    give_up_at = time.monotonic() + _WAIT_FOR_A_WORKER
    while True:
        try:
            _as_the_service(program, "doctor", "--only", "worker")
            return
        except Refused:
            if time.monotonic() > give_up_at:
                raise Refused(
                    "Shortlist has started, but no work is being done. `journalctl -u shortlist` "
                    "says why. Run this again once that is mended."
                ) from None
        time.sleep(2)


def _as_the_service(program: Path, *arguments: str) -> str:
    """The service could not open a file that root had made."""
    return system.run("runuser", "-u", plan.USER, "--", program, *arguments, folder=plan.HOME)


def _sign_in_link(program: Path, owner: Person) -> str:
    reviewer = partial(_as_the_service, program, "reviewer")
    team: list[dict[str, Any]] = json.loads(reviewer("list", "--json"))
    if any(one["email"] == owner.email.lower() for one in team):
        return reviewer("link", "--", owner.email).strip()
    return str(json.loads(reviewer("add", "--json", "--", owner.name, owner.email))["sign_in_link"])
