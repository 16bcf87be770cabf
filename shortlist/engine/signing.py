"""What rests on the secret key and the public address: keyed hashes, and links to the pages."""

import hmac

from shortlist.engine.settings import Settings


def reviewer_link(settings: Settings, path: str) -> str:
    return f"{settings.public_url}/app/{path}"


def keyed_hash(settings: Settings, value: str) -> str:
    return hmac.new(settings.signing_key.encode(), value.encode(), "sha256").hexdigest()


def key_check(settings: Settings) -> str:
    """Tells one secret key from another, and gives neither away."""
    return keyed_hash(settings, "key check")
