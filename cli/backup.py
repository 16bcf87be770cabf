"""`backup`, `restore` and `adopt-key`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlmodel import select

from cli import wiring
from cli.output import Yes, confirm, instant, say
from shortlist import links
from shortlist.errors import Refused
from shortlist.operations import restoring, upkeep
from shortlist.settings import Settings
from shortlist.store import backups, erasure_list, rows
from shortlist.store.database import Database
from shortlist.store.tables import Thread, Tombstone
from shortlist.text import counted

_NO_LIST = (
    "Nothing here says who was erased after this backup, so a restore could revive them. Give "
    "each host's erased.txt with --erased FILE. If the lists are lost, add --no-erasure-list, and "
    "then run `shortlist erase` for each request that you have had since."
)


def backup(file: Annotated[Path, typer.Argument(dir_okay=False, help="A new file.")]) -> None:
    """Write the database and a generated secret key to one file. Shortlist can go on running."""
    if file.exists():
        raise Refused(f"{file} exists already. Choose another name.")
    with wiring.database() as database:
        _take(database, file)
        _complete_erasure_list(database)
        say(f"Wrote {file}. Erasure does not reach it, so delete old backups.")
        say(f"A restore also needs the latest {erasure_list.path(database.settings)}.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    erased: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="An erasure list. Repeat for each host."),
    ] = None,
    no_erasure_list: Annotated[
        bool, typer.Option("--no-erasure-list", help="Go ahead though the lists are lost.")
    ] = False,
    move: Annotated[
        bool, typer.Option("--move", help="Shortlist has not run since this backup was taken.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Replace the database with a backup. Stop the API and every worker first."""
    settings = wiring.settings()
    with backups.opened(settings, file) as (source, label), closing(Database(settings)) as target:
        restored = _with_key(settings, label)
        with source.read() as tx:
            name, threads = rows.installation(tx).name, set(tx.exec(select(Thread.id)))
        later = _read_present(target)
        own_list = erasure_list.path(settings)
        lists = [*(erased or []), *([own_list] if own_list.exists() else [])]
        if not (lists or later.installation == name or no_erasure_list or move):
            raise Refused(_NO_LIST)
        keys = later.erased.union(*map(erasure_list.read, lists))

        say(f"This backup is of {instant(label.taken_at)}: {counted(len(threads), 'application')}.")
        if missing := len(later.threads - threads):
            say(f"It lacks {counted(missing, 'application')} that the present database has.")
        confirm("Have you stopped Shortlist, and shall it replace the database?", yes=yes)
        _keep_present(target)
        target.settings = restored
        with source.read() as old, target.write() as tx:
            backups.replace_rows(old.connection(), tx.connection())
            revived = restoring.erase_again(tx, keys)
            in_doubt = 0 if move else restoring.doubt_mail(tx, label.taken_at, later)
            restoring.wake_everything(tx, label.taken_at)
        if not settings.secret_key:
            (settings.folder / "secret_key").touch(mode=0o600)
            (settings.folder / "secret_key").write_text(restored.signing_key)
        _complete_erasure_list(target)

    sources = [*map(str, lists), *["the replaced database"] * (later.installation == name)]
    say(f"Restored. Erased again: {revived}, going by {', '.join(sources) or 'no list'}.")
    if move:
        say("Start Shortlist. Every open thread resumes with its deadlines.")
        return
    say(f"Mail to {counted(in_doubt, 'applicant')} may have gone since. Only a person resends it.")
    say("All mail is held. Now:")
    say("  1. Start Shortlist.")
    say("  2. Enter again the verdicts, bookings, withdrawals and holds made since the backup,")
    say("     and remove again any reviewer, or replace any token, that was ended since.")
    say("  3. Run `shortlist resume`. What you entered before that is not mailed again.")


def adopt_key(yes: Yes = False) -> None:
    """Make this host's secret key the one that a shared database expects."""
    confirm("Links that were mailed under the old key will stop working. Go on?", yes=yes)
    with closing(Database(wiring.settings())) as database:
        database.migrate()
        with database.write() as tx:
            upkeep.check_key(tx, adopt=True)
    say("Done. Give every host this SHORTLIST_SECRET_KEY, and restart them.")


def _take(database: Database, file: Path) -> None:
    try:
        backups.take(database, file)
    except OSError as error:
        raise Refused(f"Cannot write {file}: {error.strerror}.") from None


def _with_key(settings: Settings, label: backups.Label) -> Settings:
    """The settings under which the links that were mailed still work."""
    key = settings.secret_key or SecretStr(label.generated_key or "")
    chosen = settings.model_dump()
    chosen["secret_key"] = key
    restored = Settings(**chosen)
    if not key.get_secret_value() or links.key_check(restored) != label.key_check:
        raise Refused(
            "This backup was made under another secret key, and links in mail need that one. "
            + ("Unset" if label.generated_key else "Correct")
            + " SHORTLIST_SECRET_KEY, and try again."
        )
    return restored


def _read_present(database: Database) -> restoring.Later:
    try:
        database.migrate()
        with database.read() as tx:
            return restoring.what_came_later(tx)
    except DatabaseError as error:
        if isinstance(error, OperationalError) and not database.is_sqlite:
            raise
        raise Refused(
            "The present database is damaged. Move it aside (with SQLite, shortlist.db and its "
            "-wal and -shm files), and try again."
        ) from None


def _keep_present(database: Database) -> None:
    with database.read() as tx:
        is_empty = tx.exec(select(Thread.id)).first() is None and not rows.reviewers(tx)
    if not is_empty:
        file = database.settings.folder / f"replaced-{tx.now:%Y%m%d-%H%M%S}.db"
        _take(database, file)
        say(f"The present database is kept as {file}. Erasure does not reach it: delete it soon.")


def _complete_erasure_list(database: Database) -> None:
    """With what other hosts erased. A list that exists, even empty, shows that none is missing."""
    own = erasure_list.path(database.settings)
    with database.read() as tx:
        keys = set(tx.exec(select(Tombstone.key)))
    erasure_list.append(database.settings, keys - erasure_list.read(own) if own.exists() else keys)
