"""Runs the checks in `doctor_checks`, for the `doctor` commands and the Set-up page."""

from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy.exc import DatabaseError

from server import startup
from server.doctor_checks import Checks
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.setup.checks import outcome_of
from shortlist.engine.setup.tables import Outcome
from shortlist.engine.store import errors
from shortlist.engine.store.database import Database


class Check(StrEnum):
    SETTINGS = "settings"
    DATABASE = "database"
    ERASURES = "erasures"
    REVIEWERS = "reviewers"
    TEMPORAL = "temporal"
    WORKER = "worker"
    HELD_WORK = "held-work"
    MODEL = "model"
    EXAM = "exam"
    OCR = "ocr"
    MAIL = "mail"
    DOMAIN = "domain"
    MAILBOX = "mailbox"
    PUBLIC_URL = "public-url"
    WEBHOOKS = "webhooks"
    NOTIFY = "notify"
    BACKUPS = "backups"
    PRIVACY = "privacy"
    ROLES = "roles"
    APPLICATION = "application"


_NEED_THE_DATABASE = {
    Check.DATABASE,
    Check.REVIEWERS,
    Check.WORKER,
    Check.HELD_WORK,
    Check.EXAM,
    Check.OCR,
    Check.WEBHOOKS,
    Check.NOTIFY,
    Check.BACKUPS,
    Check.PRIVACY,
    Check.ROLES,
    Check.APPLICATION,
}


@dataclass(frozen=True)
class Result:
    check: Check
    outcome: Outcome
    detail: str

    @property
    def ok(self) -> bool:
        return self.outcome is not Outcome.FAILED

    @property
    def to_do(self) -> bool:
        return self.outcome is Outcome.TO_DO


async def examine(
    settings: Settings, wanted: list[Check], send_to: str | None, side: type[Checks] = Checks
) -> list[Result]:
    with closing(Database(settings)) as database:
        problem, checks = _open(database, search=side.is_a_search), side(database, send_to)

        async def one(check: Check) -> Result:
            if problem and check in _NEED_THE_DATABASE:
                is_cause = check is Check.DATABASE or Check.DATABASE not in wanted
                detail = problem if is_cause else "Mend the database first."
                return Result(check, Outcome.FAILED, detail)
            return await run(checks, check)

        # In turn: one check loads an SDK for seconds, which would use up another's time limit.
        return [await one(check) for check in wanted]


async def run(checks: Checks, check: Check) -> Result:
    step: Callable[[], Awaitable[str]] = getattr(checks, check.name.lower())
    try:
        return Result(check, Outcome.PASSED, await step())
    except Refused as refusal:
        return Result(check, outcome_of(refusal), str(refusal))
    except DatabaseError as error:
        return Result(check, Outcome.FAILED, errors.advice(error))


def _open(database: Database, *, search: bool) -> str | None:
    """Returns what is wrong, if it cannot be opened."""
    try:
        startup.prepare(database, search=search)
    except DatabaseError as error:
        return errors.advice(error)
    except Refused as refusal:
        return str(refusal)
    return None
