"""The one row about this installation as a whole."""

import ipaddress
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from sqlmodel import Field, SQLModel

from shortlist.engine import signing
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store.columns import document
from shortlist.engine.store.database import Tx


class Installation(SQLModel, table=True):
    id: int = Field(default=1, primary_key=True)
    # Random. It names the task queues, so that two installations can share a Temporal namespace.
    name: str
    # A worker says how it is set up, since other processes may lack its keys.
    scorer: str | None = None
    model_provider: str | None = None
    sends_mail: bool | None = None
    fixed_settings: list[str] | None = document(list[str] | None, default=None)
    worker_seen_at: datetime | None = None
    workflow_version: int = 1  # Of the code that began the runs that are open.
    # The latest stretch in which no worker was seen.
    down_from: datetime | None = None
    down_until: datetime | None = None
    # A hash of the secret key, so that a host with another key is noticed.
    key_check: str | None = None
    last_mcp_number: int | None = None  # Of a ref or a proposal. See `conversation/toolbox.py`.
    is_a_search: bool | None = None  # Or else it is a screen. Neither opens the other's database.


KEYWORD_SCORER = "keywords"
ANTHROPIC = "Anthropic"
LONGEST_LAG = timedelta(minutes=2)
_AT = " at "


def scorer_name(settings: Settings) -> str:
    """A server can give any model any name, so “qwen3:8b at localhost:11434” names both."""
    if url := settings.model_url:
        return settings.model + _AT + url.partition("://")[2].removesuffix("/v1")
    return settings.model if settings.has_a_model else KEYWORD_SCORER


def model_of(scorer: str) -> str:
    return scorer.rpartition(_AT)[0] or scorer


def is_behind_a_url(scorer: str) -> bool:
    return _AT in scorer


def row(tx: Tx) -> Installation:
    return tx.get_one(Installation, 1)


def lock(tx: Tx) -> None:
    """For changes that must take turns across the whole installation. Take it before any other."""
    tx.get(Installation, 1, with_for_update=True)


def scorer(tx: Tx) -> str:
    """The scorer that the worker uses, which this process's own settings may not show."""
    return row(tx).scorer or scorer_name(tx.settings)


def has_a_model(tx: Tx) -> bool:
    return scorer(tx) != KEYWORD_SCORER


def model_provider(tx: Tx) -> str:
    """Who is sent a CV's text. Empty if it stays on the installation's own network."""
    recorded = row(tx).model_provider
    return _provider(tx.settings) if recorded is None else recorded


def _provider(settings: Settings) -> str:
    if settings.model_provider or not settings.model_url:
        return settings.model_provider or ANTHROPIC
    if not is_private_host(host := urlsplit(settings.model_url).hostname or ""):
        return host
    # A local Ollama passes these models' prompts on to its makers.
    return "ollama.com" if settings.model.endswith((":cloud", "-cloud")) else ""


def is_private_host(host: str) -> bool:
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def sends_mail(tx: Tx) -> bool:
    recorded = row(tx).sends_mail
    return tx.settings.smtp_url is not None if recorded is None else recorded


def sign_on(tx: Tx) -> str:
    """Records how the worker is set up. Returns the installation's name."""
    installation = row(tx)
    installation.scorer = scorer_name(tx.settings)
    installation.model_provider = _provider(tx.settings)
    installation.sends_mail = tx.settings.smtp_url is not None
    _note_return(tx, installation)
    return installation.name


def note_round(tx: Tx) -> None:
    """A worker has reached both Temporal and the database."""
    installation = row(tx)
    if not has_a_worker(tx):
        _note_return(tx, installation)
    installation.worker_seen_at = tx.now


def has_a_worker(tx: Tx) -> bool:
    seen_at = row(tx).worker_seen_at
    return seen_at is not None and tx.now - seen_at <= tx.settings.watch_every.span + LONGEST_LAG


def has_lost_temporal(tx: Tx) -> bool:
    """For a running worker to ask. It reaches the database, so only Temporal stops its rounds."""
    installation = row(tx)
    last_up = max(
        filter(None, [installation.worker_seen_at, installation.down_until]), default=None
    )
    return last_up is not None and tx.now - last_up > tx.settings.watch_every.span + LONGEST_LAG


def latest_downtime(tx: Tx) -> tuple[datetime, timedelta] | None:
    """When we came back, and how long we had been down."""
    installation = row(tx)
    # A timer's step can run before the worker's first round after a silence.
    if installation.worker_seen_at and not has_a_worker(tx):
        return tx.now, tx.now - installation.worker_seen_at
    since, until = installation.down_from, installation.down_until
    return (until, until - since) if since and until and since < until else None


def _note_return(tx: Tx, installation: Installation) -> None:
    """Records the downtime that has just ended, and adds to it what is left of the one before.

    Each second of running since then has taken a second off that earlier downtime.
    """
    last_up, carried_over = installation.worker_seen_at or tx.now, timedelta(0)
    if (since := installation.down_from) and (until := installation.down_until):
        last_up = max(last_up, until)
        carried_over = max(carried_over, (until - since) - (last_up - until))
    installation.down_from, installation.down_until = last_up - carried_over, tx.now


def check_key(tx: Tx, *, adopt: bool = False) -> None:
    """Hosts share the database but no folder, so each could make a secret key of its own."""
    lock(tx)
    installation, own = row(tx), signing.key_check(tx.settings)
    if installation.key_check not in (None, own) and not adopt:
        raise Refused(
            "This database is used with another secret key, so links in mail would not work here. "
            "Set SHORTLIST_SECRET_KEY to the same value on every host: a generated one is in the "
            "first host's data folder, as secret_key. To change it, run `shortlist adopt-key`."
        )
    installation.key_check = own
