"""Keyed hashes, encryption and links, made from the secret key and the public address."""

import hmac
from base64 import urlsafe_b64encode

from shortlist.engine.settings import Settings


def reviewer_link(settings: Settings, path: str) -> str:
    return f"{settings.public_url}/app/{path}"


def keyed_hash(settings: Settings, value: str) -> str:
    return hmac.new(settings.signing_key.encode(), value.encode(), "sha256").hexdigest()


def key_check(settings: Settings) -> str:
    """Tells one secret key from another, and gives neither away."""
    return keyed_hash(settings, "key check")


def seal(settings: Settings, secret: str) -> str:
    """For a secret that has to be stored, so that the database alone does not give it away."""
    # The library takes 7 MB in each process, and many installations never seal anything.
    from cryptography.fernet import Fernet

    return Fernet(_sealing_key(settings)).encrypt(secret.encode()).decode()


def unseal(settings: Settings, sealed: str) -> str | None:
    """None if it was sealed under another secret key."""
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return Fernet(_sealing_key(settings)).decrypt(sealed).decode()
    except InvalidToken:
        return None


def _sealing_key(settings: Settings) -> bytes:
    return urlsafe_b64encode(bytes.fromhex(keyed_hash(settings, "seal")))
