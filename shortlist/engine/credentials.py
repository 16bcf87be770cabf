"""The secrets in sign-in links and session cookies.

Each is random and is stored only as a hash. So none can be worked out from a copy of the database,
even with the secret key, and one that is made on a copy works only on that copy.
"""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta

from sqlmodel import Field, SQLModel, col, delete

from shortlist.engine.store.database import Tx


class Credential(SQLModel, table=True):
    secret_hash: str = Field(primary_key=True)
    reviewer_id: str = Field(foreign_key="reviewer.id", index=True)
    nonce: str  # It counts only while its reviewer has the same.
    expires_at: datetime


def issue(tx: Tx, reviewer_id: str, nonce: str, lasts: timedelta) -> str:
    """Returns the secret. It works once the transaction has committed."""
    assert tx.writes
    secret, now = secrets.token_urlsafe(32), datetime.now(UTC)
    theirs = delete(Credential).filter_by(reviewer_id=reviewer_id)
    tx.exec(theirs.where(col(Credential.expires_at) < now))
    tx.add(
        Credential(
            secret_hash=hashed(secret), reviewer_id=reviewer_id, nonce=nonce, expires_at=now + lasts
        )
    )
    return secret


def find(tx: Tx, secret: str) -> Credential | None:
    found = tx.get(Credential, hashed(secret))
    return found if found and found.expires_at > datetime.now(UTC) else None


def hashed(secret: str) -> str:
    # The secret is random and long, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
