"""Implements `seek export`, `forget`, `backup`, `restore` and `doctor`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cli import backup as backing_up
from cli import wiring
from cli.doctor import report
from cli.output import AsJson, Yes, confirm, instant, say
from cli.seek import running
from server import startup
from server.doctor import Check
from server.doctor_checks import Checks
from shortlist import backups
from shortlist.engine import erasures, faults, installation, reviewers
from shortlist.engine.errors import Refused
from shortlist.engine.model import ledger
from shortlist.engine.settings import MODEL_SETTINGS
from shortlist.engine.store.database import Database
from shortlist.engine.text import counted
from shortlist.seeking import operating, privacy
from shortlist.seeking.pursuits import restoring
from shortlist.seeking.search import rows, views

NewFile = Annotated[Path, typer.Argument(dir_okay=False, help="A new file.")]
_CHECKS = [Check.SETTINGS, Check.DATABASE, Check.TEMPORAL, Check.WORKER, Check.HELD_WORK]
_CHECKS += [Check.MODEL, Check.EXAM, Check.MAIL, Check.MAILBOX, Check.DOMAIN, Check.BACKUPS]


def export(file: NewFile = Path("job-search.zip")) -> None:
    """Write your CV, your search, every posting and every application to a ZIP."""
    with running.database() as database, database.read() as tx:
        rows.search(tx)
        file.touch(mode=0o600, exist_ok=False)
        with file.open("wb") as opened:
            privacy.export(tx, opened)
    say(f"Wrote {file}.")


def forget(yes: Yes = False) -> None:
    """Delete your CV, your search and its postings, from the database and from Temporal."""
    with running.database() as database:
        with database.read() as tx:
            # One that was cut short has only Temporal left to do.
            ids = [one.id for one in erasures.receipts(tx) if not one.checked_at]
            is_left = not ids or rows.search_if_any(tx)
            if is_left:
                rows.search(tx)
        if is_left:
            confirm("Forget your CV, your search and every posting? It cannot be undone.", yes=yes)
            with database.write() as tx:
                ids.append(privacy.forget(tx))
        say("It is deleted from the database. Temporal is next.")

        def is_checked() -> bool:
            with database.read() as tx:
                return all(erasures.receipt(tx, id).checked_at for id in ids)

        running.wait_until(database, is_checked)
    say("Forgotten. Your backups, exports and search file are not reached: delete those yourself.")


def backup(file: NewFile) -> None:
    """Write the database to one file. The search can go on running."""
    if file.exists():
        raise Refused(f"{file} exists already. Choose another name.")
    with running.database() as database:
        with database.read() as tx:
            rows.search(tx)
        backing_up.take(database, file)
    say(f"Wrote {file}. It holds your CV, and `forget` does not reach it.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], yes: Yes = False
) -> None:
    """Replace the database with a backup. Stop `serve` first."""
    settings = wiring.settings()
    with (
        wiring.in_use(settings, alone=True),
        backups.opened(settings, file) as (source, label),
        closing(Database(settings)) as target,
    ):
        with source.read() as tx:
            startup.check_side(tx, search=True, what="This backup")
        with backing_up.unless_damaged():
            startup.prepare(target, search=True)
        confirm(f"Replace the search with the backup of {instant(label.taken_at)}?", yes=yes)
        backing_up.keep_present(target)
        with source.read() as old, target.write() as tx:
            kept, in_force = restoring.to_keep(tx), reviewers.token_hashes(tx)
            calls = ledger.every_call(tx)
            is_same = installation.row(tx).name == installation.row(old).name
            tx.expunge_all()
            backups.replace_rows(old.connection(), tx.connection())
            ended = reviewers.end_other_tokens(tx, in_force) if is_same else 0
            ledger.add_missing(tx, calls)
            operating.after_restore(tx, kept, label.taken_at)
    backing_up.say_tokens_ended(ended)
    if kept is None:
        say("No search was here to say what went after the backup. Check before you approve.")
    elif kept:
        say(f"Kept from the replaced database: {counted(len(kept), 'application')}.")
    say("Restored. Run `shortlist seek serve`.")


def doctor(
    send_to: Annotated[str | None, typer.Option(metavar="EMAIL", help="Send a test mail.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check everything that the search needs. Exits 1 if any check fails."""
    report(_Search, _CHECKS, send_to, as_json=as_json)


class _Search(Checks):
    """It works with no key and no mail server, so neither is a failure."""

    is_a_search = True

    async def temporal(self) -> str:
        from server.temporal import is_embedded

        if is_embedded() and not wiring.is_served(self._settings):
            return "It is embedded, and starts with `shortlist seek serve`."
        return await super().temporal()

    async def worker(self) -> str:
        if not wiring.is_served(self._settings):
            raise Refused("Nothing sweeps until you run `shortlist seek serve`.")
        return await super().worker()

    async def held_work(self) -> str:
        problems = [fault.reason for fault in await self._database.ask(faults.current)]
        if failing := [one for one in await self._database.ask(views.sources) if one.trouble]:
            problems.append(f"{counted(len(failing), 'source')} failed in the latest sweep.")
        if problems:
            raise Refused(f"{' '.join(problems)} See `shortlist seek status`.")
        return "None, and no source is failing."

    async def model(self) -> str:
        if not self._settings.has_a_model:
            return f"Postings are scored by keywords. For a model, set {MODEL_SETTINGS}."
        return await super().model()

    async def mail(self) -> str:
        if self._settings.smtp_url is None and self._send_to is None:
            return "There is no morning digest. For one, set SHORTLIST_SMTP_URL."
        return await super().mail()

    async def mailbox(self) -> str:
        if self._settings.imap_url is None:
            return "You paste employers' replies yourself. To have them read, set up a mailbox."
        await super().mailbox()
        return "It lets us in. See that employers' mail lands in this folder."
