"""Named API tokens. Each acts for one person, may be read-only, and is revoked by itself."""

import secrets
from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel, col, delete, select

from shortlist.engine.credentials import hashed
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.store.columns import random_id
from shortlist.engine.store.transaction import Tx, add_if_new
from shortlist.engine.text import Name, checked

# The stored hash covers the prefix, so it cannot be cut off. No other token has a dot.
ASSISTANT_PREFIX = "sl_mcp."


class ApiToken(SQLModel, table=True):
    __tablename__ = "api_token"
    __table_args__ = (UniqueConstraint("reviewer_id", "name"),)

    id: str = random_id()
    reviewer_id: str = Field(foreign_key="reviewer.id")
    name: str
    secret_hash: str = Field(unique=True)
    read_only: bool
    made_at: datetime


def new_secret(prefix: str = "sl_") -> str:
    return prefix + secrets.token_urlsafe(32)


def make(tx: Tx, reviewer_id: str, name: str, *, read_only: bool, assistant: bool = False) -> str:
    """Returns the token, which is stored only as a hash. An assistant's opens only `/mcp`."""
    secret = new_secret(ASSISTANT_PREFIX) if assistant else new_secret()
    token = ApiToken(
        reviewer_id=reviewer_id,
        name=checked(Name, "token_name", name),
        secret_hash=hashed(secret),
        read_only=read_only,
        made_at=tx.now,
    )
    if not add_if_new(tx, token):
        cause = f"There is a token called “{token.name}” already. Revoke it, or use another name."
        raise Invalid({"token_name": cause})
    return secret


def find(tx: Tx, secret: str) -> ApiToken | None:
    return tx.exec(select(ApiToken).filter_by(secret_hash=hashed(secret))).first()


def of(tx: Tx, reviewer_id: str) -> list[ApiToken]:
    theirs = select(ApiToken).filter_by(reviewer_id=reviewer_id)
    return list(tx.exec(theirs.order_by(col(ApiToken.made_at), col(ApiToken.name))))


def named(tx: Tx, reviewer_id: str, name: str) -> ApiToken:
    for token in of(tx, reviewer_id):
        if token.name == name.strip():
            return token
    raise NotFound("They have no token of that name.")


def revoke_all(tx: Tx, reviewer_id: str) -> None:
    tx.exec(delete(ApiToken).filter_by(reviewer_id=reviewer_id))
