"""`backup`, `restore` and `adopt-key`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlmodel import select

from cli import wiring
from cli.output import Yes, confirm, instant, say
from server import startup
from shortlist import backups, migrations
from shortlist.engine import installation, reviewers, signing
from shortlist.engine.errors import Refused
from shortlist.engine.model import ledger
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list
from shortlist.engine.store.database import Database
from shortlist.engine.text import counted
from shortlist.hiring.admin import restoring
from shortlist.hiring.roles.tables import Role

_NO_LIST = (
    "Nothing here says who was erased after this backup, so a restore could revive them. Give "
    "each host's erased.txt with --erased FILE. If the lists are lost, add --no-erasure-list, and "
    "then run `shortlist erase` for each request that you have had since."
)
_NEXT_STEPS = """All mail is paused. Now:
  1. Place again each hold made since the backup, and reopen any role that was reopened since.
     A worker erases at once whatever is past its date.
  2. Start Shortlist.
  3. Enter again the verdicts, bookings, offers, answers and withdrawals since the backup,
     and repeat any change to the team, its tokens or the Set-up page.
  4. Run `shortlist resume`. What you entered before that is not mailed again."""


def backup(file: Annotated[Path, typer.Argument(dir_okay=False, help="A new file.")]) -> None:
    """Write the database and a generated secret key to one file. Shortlist can go on running."""
    if file.exists():
        raise Refused(f"{file} exists already. Choose another name.")
    with wiring.database() as database:
        if _is_empty(database):
            raise Refused(
                f"{database.url.database} is empty, so there is nothing to back up. Run this in "
                "the folder that has your .env."
            )
        take(database, file)
        say(f"Wrote {file}. Erasure does not reach it, so delete old backups.")
        backups.complete_erasure_list(database)
        say(f"A restore also needs the latest {erasure_list.path(database.settings)}.")
        if database.settings.secret_key:
            say("It needs your SHORTLIST_SECRET_KEY too, which is not in the file.")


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
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Use this host's secret key, not the backup's.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Replace the database with a backup. Stop the API and every worker first."""
    settings = wiring.settings()
    erasure_list.check_writable(settings)
    own_list = erasure_list.path(settings)
    lists = [*(erased or []), *([own_list] if own_list.exists() else [])]
    with (
        wiring.in_use(settings, alone=True),
        backups.opened(settings, file) as (source, label),
        closing(Database(settings)) as target,
    ):
        restored = settings if new_key else _with_key(settings, label)
        with source.read() as tx:
            startup.check_side(tx, search=False, what="This backup")
            then = restoring.what_came_later(tx)
        with unless_damaged():
            startup.refuse_a_backup(target)
            startup.migrate(target)
            with target.read() as tx:
                startup.check_side(tx, search=False)
                later = restoring.what_came_later(tx)
        is_same = later.installation == then.installation
        has_list = erased or erasure_list.is_complete(settings, then.installation)
        if not (has_list or is_same or no_erasure_list or move):
            raise Refused(_NO_LIST)
        if move and is_same and later.mails.keys() - then.mails.keys():
            raise Refused("Mail has gone since this backup, and would go again. Leave out --move.")

        _describe(label, then, later)
        confirm(f"Is every host stopped, and shall it replace {target.url.database}?", yes=yes)
        listed = set[str]().union(*map(erasure_list.read, lists))
        with unless_damaged():
            keep_present(target)
        target.settings = restored
        with source.read() as old, target.write() as tx:
            # Again, since another host may have run on while the question stood.
            later, in_force = restoring.what_came_later(tx), reviewers.token_hashes(tx)
            calls = ledger.every_call(tx) if is_same else []
            backups.replace_rows(old.connection(), tx.connection())
            ledger.add_missing(tx, calls)
            ended = reviewers.end_other_tokens(tx, in_force) if is_same and not move else 0
            revived = restoring.erase_again(tx, later.erased | listed)
            of_the_team = [] if move else restoring.keep_access(tx, later)
            in_doubt = 0 if move else restoring.doubt_mail(tx, label.taken_at, later)
            restoring.wake_everything(tx, label.taken_at)
        if not settings.secret_key:
            key = restored.signing_key
            (settings.folder / "secret_key").touch(mode=0o600)
            (settings.folder / "secret_key").write_text(key)
        backups.complete_erasure_list(target)

    sources = [*map(str, lists), *(["the replaced database"] if is_same else [])]
    say(f"Restored. Erased again: {revived}, going by {', '.join(sources) or 'no list'}.")
    say_tokens_ended(ended)
    for sentence in of_the_team:
        say(sentence)
    if move:
        say("Start Shortlist. Every open application goes on with its deadlines.")
        return
    say(f"Mail to {counted(in_doubt, 'applicant')} may have gone since. Only a person resends it.")
    say(_NEXT_STEPS)


def adopt_key(yes: Yes = False) -> None:
    """Make this host's secret key the one that a shared database expects."""
    confirm("Links that were mailed under the old key will stop working. Go on?", yes=yes)
    with closing(Database(wiring.settings())) as database:
        startup.migrate(database)
        with database.write() as tx:
            installation.check_key(tx, adopt=True)
    say("Done. Give every host this SHORTLIST_SECRET_KEY, and restart them.")


def say_tokens_ended(count: int) -> None:
    if count:
        say(f"Left revoked: {counted(count, 'token')} that the replaced database no longer took.")


def take(database: Database, file: Path) -> None:
    with backups.as_refusal(file):
        backups.take(database, file)


def _with_key(settings: Settings, label: backups.Label) -> Settings:
    """The settings under which the links that were mailed still work."""
    key = settings.secret_key or SecretStr(label.generated_key or "")
    chosen = settings.model_dump()
    chosen["secret_key"] = key
    restored = Settings(**chosen)
    if not key.get_secret_value() or signing.key_check(restored) != label.key_check:
        raise Refused(
            "This backup was made under another secret key, and links in mail need that one. "
            + (
                "Unset SHORTLIST_SECRET_KEY, or copy it from secret_key in the old data folder. "
                if label.generated_key
                else "Set SHORTLIST_SECRET_KEY as it was. "
            )
            + "If the key is lost or was changed, add --new-key: those links then stop working."
        )
    return restored


def _describe(label: backups.Label, then: restoring.Later, later: restoring.Later) -> None:
    say(
        f"This backup is of {instant(label.taken_at)}: "
        f"{counted(len(then.applications), 'application')}."
    )
    if missing := len(later.applications - then.applications):
        say(f"It lacks {counted(missing, 'application')} that the present database has.")


@contextmanager
def unless_damaged() -> Iterator[None]:
    """For work on the database that is to be replaced."""
    try:
        yield
    except OperationalError:
        raise
    except (DatabaseError, migrations.NewerSchema):
        raise Refused(
            "The present database is damaged, is from a newer version, or is not this user's. With "
            "SQLite, move shortlist.db and its -wal and -shm files aside. With PostgreSQL, make "
            "an empty database that the user owns. Then try again."
        ) from None


def _is_empty(database: Database) -> bool:
    with database.read() as tx:
        return tx.exec(select(Role.slug)).first() is None and not reviewers.present(tx)


def keep_present(database: Database) -> None:
    if not _is_empty(database):
        file = database.settings.folder / f"replaced-{database.clock():%Y%m%d-%H%M%S}.db"
        take(database, file)
        say(f"The present database is kept as {file}. Erasure does not reach it: delete it soon.")
