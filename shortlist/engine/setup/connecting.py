"""Connects a mail account by OAuth's authorization code flow, with PKCE."""

import re
import secrets
from datetime import timedelta

from pydantic import BaseModel
from sqlmodel import col, delete, select

from shortlist.engine import signing
from shortlist.engine.credentials import hashed
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.settings import Settings
from shortlist.engine.setup import changing, grants, providers
from shortlist.engine.setup.changing import Account, Entry
from shortlist.engine.setup.oauth import App
from shortlist.engine.setup.tables import Grant
from shortlist.engine.store.database import Database, Tx

RETURN_PATH = "setup/connected"

_TIME_TO_ANSWER = timedelta(minutes=30)


class _Request(BaseModel):
    verifier: str
    account: Account
    based_on: str


def redirect_uri(settings: Settings) -> str:
    return signing.reviewer_link(settings, RETURN_PATH)


def latest(tx: Tx, provider: str) -> Grant | None:
    """Its registration fills the form again, even if the last try came to nothing."""
    theirs = select(Grant).filter_by(provider=provider).order_by(col(Grant.asked_at).desc())
    return tx.exec(theirs).first()


def secret_of(tx: Tx, grant: Grant | None) -> str | None:
    return signing.unseal_login(tx.settings, grant.sealed_client_secret) if grant else None


def begin(tx: Tx, reviewer_id: str, typed: App, account: Account, *, based_on: str) -> str:
    """Returns the provider's page. The account that is in use stays so until they come back."""
    app, address = _checked(tx, typed), account.address
    for name in account.servers(providers.KNOWN[app.provider], address):
        changing.require_free(tx, name)
        changing.require_unchanged(tx, name, based_on)
    unanswered = delete(Grant).where(col(Grant.state_hash).is_not(None))
    tx.exec(unanswered.where(col(Grant.asked_at) < tx.now - _TIME_TO_ANSWER))
    state = secrets.token_urlsafe(32)
    request = _Request(verifier=secrets.token_urlsafe(48), account=account, based_on=based_on)
    grant = Grant(
        provider=app.provider,
        tenant=app.tenant,
        client_id=app.client_id,
        sealed_client_secret=signing.seal_login(tx.settings, app.client_secret),
        address=address,
        asked_at=tx.now,
        state_hash=_state_hash(reviewer_id, state),
        sealed_request=signing.seal_login(tx.settings, request.model_dump_json()),
    )
    tx.add(grant)
    return app.authorization_url(redirect_uri(tx.settings), state, request.verifier, address)


def finish(database: Database, reviewer_id: str, state: str, code: str) -> Grant:
    """Trades the code for tokens, and makes the account the one that is in use."""
    settings = database.settings
    with database.write() as tx:
        asked = select(Grant).filter_by(state_hash=_state_hash(reviewer_id, state))
        grant = tx.exec(asked.with_for_update()).first()
        sealed = grant and grant.asked_at > tx.now - _TIME_TO_ANSWER and grant.sealed_request
        if not (grant and sealed and (opened := signing.unseal_login(settings, sealed))):
            raise Conflict("That sign-in was used already, or is too old, so nothing was changed.")
        # A provider may revoke the tokens if it is shown the same code twice.
        grant.sealed_request = None
    request, provider = _Request.model_validate_json(opened), providers.KNOWN[grant.provider]
    try:
        app = grants.app_of(settings, grant)
        tokens = app.exchange(redirect_uri(settings), code, request.verifier)
    except Failure as failure:
        is_the_code = failure.kind is Kind.FAULT and failure.code == "invalid_grant"
        reason = f"{provider.name} did not accept the sign-in." if is_the_code else failure.reason
        raise Conflict(f"Nothing was connected. {reason}") from None
    if not tokens.refresh:
        raise Conflict(
            f"Nothing was connected: {provider.name} gave access for an hour only. Allow the app "
            "offline access, and connect again."
        )
    with database.write() as tx:
        grant = tx.merge(grant)
        grant.state_hash = None
        grants.keep(tx, grant, tokens)
        servers = request.account.servers(provider, grant.address)
        logins = {name: Entry(one.url(name), grant_id=grant.id) for name, one in servers.items()}
        request.account.store(tx, logins, request.based_on)
    return grant


def _state_hash(reviewer_id: str, state: str) -> str:
    """Only whoever began can finish, so a link cannot connect a stranger's account for them."""
    return hashed(f"{reviewer_id}/{state}")


def _checked(tx: Tx, typed: App) -> App:
    oauth = providers.KNOWN[typed.provider].oauth
    tenant = typed.tenant.strip() if oauth and oauth.has_tenants else ""
    client_id = typed.client_id.strip()
    if oauth and oauth.has_tenants and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,99}", tenant):
        raise Invalid({"tenant": "Copy it from the app’s overview, with nothing around it."})
    if not re.fullmatch(r"[!-~]{1,200}", client_id):
        raise Invalid({"client_id": "Copy it from the app’s page, with nothing around it."})
    secret = changing.typed_secret("client_secret", typed.client_secret)
    known = latest(tx, typed.provider)
    if not secret and known and (known.tenant, known.client_id) == (tenant, client_id):
        secret = secret_of(tx, known) or ""
    if not secret:
        raise Invalid({"client_secret": "Fill this in."})
    return App(typed.provider, tenant, client_id, secret)
