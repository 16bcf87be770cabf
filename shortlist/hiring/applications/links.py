"""The signed links by which applicants reach their own pages."""

from typing import Literal

from itsdangerous import BadSignature, Signer

from shortlist.engine.settings import Settings
from shortlist.engine.text import scrubbed
from shortlist.hiring.applications.tables import ApplicationRow

Purpose = Literal["book", "status", "applied"]

_LONGEST_SOURCE = 60


def token(settings: Settings, purpose: Purpose, application: ApplicationRow) -> str:
    return _signer(settings, purpose).sign(f"{application.id}.{application.link_round}").decode()


def read_token(settings: Settings, purpose: Purpose, signed: str) -> tuple[str, int] | None:
    """The application id and link round that we signed, or None if we did not."""
    try:
        value = _signer(settings, purpose).unsign(signed.encode(errors="replace"))
    except BadSignature:
        return None
    application_id, link_round = value.decode().split(".")
    return application_id, int(link_round)


def applicant_link(settings: Settings, purpose: Purpose, application: ApplicationRow) -> str:
    return f"{settings.public_url}/{purpose}/{token(settings, purpose, application)}"


def _signer(settings: Settings, purpose: Purpose) -> Signer:
    return Signer(settings.signing_key, salt=purpose)


def read_source(typed: str) -> str:
    """The `?source=` of an advert's link. It is never refused, since no applicant wrote it."""
    return scrubbed(typed).lower()[:_LONGEST_SOURCE].strip()
