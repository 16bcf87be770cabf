"""Named reviewers, their API tokens, their sign-in links and their sessions."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlmodel import Field, SQLModel, col, delete, select

from shortlist.engine import credentials, installation, tokens
from shortlist.engine.credentials import hashed
from shortlist.engine.errors import Conflict, NotFound
from shortlist.engine.store.columns import document, new_id, random_id, word
from shortlist.engine.store.database import Tx
from shortlist.engine.text import read_person
from shortlist.engine.tokens import ApiToken

SIGN_IN_LINK_LASTS = timedelta(minutes=30)
SESSION_LASTS = timedelta(days=30)


class Kind(StrEnum):
    OWNER = "owner"
    REVIEWER = "reviewer"
    INTERVIEWER = "interviewer"


class Reviewer(SQLModel, table=True):
    id: str = random_id()
    name: str
    email: str = Field(unique=True)
    token_hash: str = Field(unique=True)
    # Each is stored with their sessions or sign-in links, so replacing it ends all those in use.
    session_nonce: str = Field(default_factory=new_id)
    sign_in_nonce: str = Field(default_factory=new_id)
    added_at: datetime
    removed_at: datetime | None = None
    kind: Kind = word(Kind, default=Kind.OWNER)
    roles: list[str] = document(list[str], default_factory=list)  # Slugs. An owner needs none.


@dataclass(frozen=True)
class Holder:
    """Whoever has sent an API token."""

    reviewer: Reviewer
    read_only: bool


def add(tx: Tx, name: str, email: str) -> tuple[Reviewer, str]:
    """Adds an owner. Returns them and their token, which is stored only as a hash."""
    person = read_person(name, email)
    installation.lock(tx)  # So that two requests at once add one person.
    reviewer = tx.exec(select(Reviewer).where(Reviewer.email == person.email.lower())).first()
    if reviewer is None:
        reviewer = Reviewer(
            name=person.name, email=person.email.lower(), token_hash="", added_at=tx.now
        )
    elif reviewer.removed_at is None:
        raise Conflict("That address already belongs to a reviewer. You can replace their token.")
    reviewer.name, reviewer.removed_at = person.name, None
    reviewer.kind, reviewer.roles = Kind.OWNER, []
    token = replace_token(reviewer)
    tx.add(reviewer)
    return reviewer, token


def remove(tx: Tx, email: str) -> Reviewer:
    """Their verdicts keep their name."""
    reviewer = by_address(tx, email)
    keep_another_owner(tx, reviewer)
    reviewer.removed_at = tx.now
    tokens.revoke_all(tx, reviewer.id)
    replace_token(reviewer)
    return reviewer


def keep_another_owner(tx: Tx, leaving: Reviewer) -> None:
    installation.lock(tx)  # Or two owners could each remove the other at the same moment.
    if [owner.id for owner in owners(tx)] == [leaving.id]:
        raise Conflict(f"{leaving.name} is the last owner. Make someone else an owner first.")


def replace_token(reviewer: Reviewer) -> str:
    """Also ends their sessions and sign-in links, since whoever had the token may have those."""
    token = tokens.new_secret()
    reviewer.token_hash = hashed(token)
    reviewer.session_nonce, reviewer.sign_in_nonce = new_id(), new_id()
    return token


def token_hashes(tx: Tx) -> set[str]:
    """Of every token, whether it is a person's own or has a name."""
    return {*tx.exec(select(Reviewer.token_hash)), *tx.exec(select(ApiToken.secret_hash))}


def end_other_tokens(tx: Tx, hashes: Collection[str]) -> int:
    """After a restore, which would bring back those that were revoked since. Returns how many."""
    theirs = tx.exec(select(Reviewer).where(col(Reviewer.token_hash).not_in(hashes))).all()
    for reviewer in theirs:
        replace_token(reviewer)
    named = tx.exec(delete(ApiToken).where(col(ApiToken.secret_hash).not_in(hashes)))
    return len(theirs) + named.rowcount


def by_address(tx: Tx, email: str) -> Reviewer:
    for reviewer in present(tx):
        if reviewer.email == email.strip().lower():
            return reviewer
    raise NotFound("No reviewer has that address.")


def by_token(tx: Tx, token: str) -> Holder | None:
    """The token is either a person's own, or one of their named tokens."""
    present = select(Reviewer).where(col(Reviewer.removed_at).is_(None))
    if reviewer := tx.exec(present.filter_by(token_hash=hashed(token))).first():
        return Holder(reviewer, read_only=False)
    named = tokens.find(tx, token)
    if named and (reviewer := tx.exec(present.filter_by(id=named.reviewer_id)).first()):
        return Holder(reviewer, named.read_only)
    return None


def sign_in_link(tx: Tx, reviewer: Reviewer) -> str:
    token = credentials.issue(tx, reviewer.id, reviewer.sign_in_nonce, SIGN_IN_LINK_LASTS)
    return f"{tx.settings.public_url}/sign-in/{token}"


def by_sign_in_link(tx: Tx, token: str) -> Reviewer:
    """Leaves the link usable, since mail scanners open links before people do."""
    if link := credentials.find(tx, token):
        reviewer = tx.get_one(Reviewer, link.reviewer_id)
        if reviewer.removed_at is None and reviewer.sign_in_nonce == link.nonce:
            return reviewer
    raise NotFound("This link has been used or is too old. Ask for a new one.")


def sign_in(tx: Tx, token: str) -> Reviewer:
    # Looked at again under a lock, so that two uses at once are not both the first.
    tx.refresh(by_sign_in_link(tx, token), with_for_update={"key_share": True})
    reviewer = by_sign_in_link(tx, token)
    reviewer.sign_in_nonce = new_id()
    return reviewer


def begin_session(tx: Tx, reviewer: Reviewer) -> str:
    """Returns the secret for their cookie."""
    return credentials.issue(tx, reviewer.id, reviewer.session_nonce, SESSION_LASTS)


def by_session(tx: Tx, secret: str) -> Reviewer | None:
    if session := credentials.find(tx, secret):
        reviewer = tx.get_one(Reviewer, session.reviewer_id)
        if reviewer.removed_at is None and reviewer.session_nonce == session.nonce:
            return reviewer
    return None


def keep_session(tx: Tx, reviewer: Reviewer, secret: str) -> None:
    """Keeps this one session, and the forms that it has open, when all their others have ended."""
    if session := credentials.find(tx, secret):
        session.nonce = reviewer.session_nonce


def sign_out(tx: Tx, reviewer: Reviewer) -> None:
    """On every device, since a cookie that is only deleted would still work for a copy."""
    tx.get_one(Reviewer, reviewer.id).session_nonce = new_id()


_PRESENT = (
    select(Reviewer)
    .where(col(Reviewer.removed_at).is_(None))
    .order_by(col(Reviewer.added_at), col(Reviewer.id))
)


def present(tx: Tx) -> list[Reviewer]:
    return list(tx.exec(_PRESENT))


def owners(tx: Tx) -> list[Reviewer]:
    return [reviewer for reviewer in present(tx) if reviewer.kind == Kind.OWNER]
