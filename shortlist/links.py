"""Signed links, and the keyed hashes that stand in for an address or a file."""

import hmac
from typing import Literal

from itsdangerous import BadSignature, Signer

from shortlist.settings import Settings
from shortlist.store.tables import Thread

Purpose = Literal["book", "status", "applied"]


def token(settings: Settings, purpose: Purpose, thread: Thread) -> str:
    return _signer(settings, purpose).sign(f"{thread.id}.{thread.link_round}").decode()


def read_token(settings: Settings, purpose: Purpose, signed: str) -> tuple[str, int] | None:
    """The application id and link round that we signed, or None if we did not."""
    try:
        value = _signer(settings, purpose).unsign(signed.encode(errors="replace"))
    except BadSignature:
        return None
    application_id, link_round = value.decode().split(".")
    return application_id, int(link_round)


def applicant_link(settings: Settings, purpose: Purpose, thread: Thread) -> str:
    return f"{settings.public_url}/{purpose}/{token(settings, purpose, thread)}"


def reviewer_link(settings: Settings, path: str) -> str:
    return f"{settings.public_url}/app/{path}"


def keyed_hash(settings: Settings, value: str) -> str:
    return hmac.new(settings.signing_key.encode(), value.encode(), "sha256").hexdigest()


def key_check(settings: Settings) -> str:
    """Tells one secret key from another, and gives neither away."""
    return keyed_hash(settings, "key check")


def _signer(settings: Settings, purpose: Purpose) -> Signer:
    return Signer(settings.signing_key, salt=purpose)
