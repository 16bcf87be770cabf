"""Sending services' webhooks, for the bounces that they keep to themselves."""

import hmac
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPBasic, HTTPBasicCredentials
from pydantic import ValidationError

from api.engine.access import Store
from api.hiring.routes.webhooks import RawBody, Secret, Signature, takes
from shortlist.engine.errors import explain
from shortlist.hiring.mailbox import bounces, services
from shortlist.hiring.mailbox.services import PostmarkEvent, ResendEvent

router = APIRouter(prefix="/webhooks", tags=["Webhooks"])

_BASIC = HTTPBasic(description="Any user name, with SHORTLIST_WEBHOOK_SECRET as the password.")


@router.post("/postmark", openapi_extra=takes(PostmarkEvent))
def postmark(
    store: Store,
    secret: Secret,
    body: RawBody,
    login: Annotated[HTTPBasicCredentials, Depends(_BASIC)],
) -> dict[str, bool]:
    """Postmark signs nothing, and sends the login that is written in the webhook's address."""
    if not hmac.compare_digest(login.password.encode(), secret.encode()):
        raise HTTPException(401, "The password does not match.", {"WWW-Authenticate": "Basic"})
    return _record(store, PostmarkEvent, body)


@router.post("/resend", openapi_extra=takes(ResendEvent), name="resend_webhook")
def resend(
    store: Store,
    body: RawBody,
    svix_id: Signature = "",
    svix_timestamp: Signature = "",
    svix_signature: Signature = "",
) -> dict[str, bool]:
    if (secret := store.settings.resend_webhook_secret) is None:
        raise HTTPException(
            401, "No signature can be checked. Set SHORTLIST_RESEND_WEBHOOK_SECRET."
        )
    if not services.is_signed_by_resend(
        secret.get_secret_value(),
        body,
        id=svix_id,
        timestamp=svix_timestamp,
        signatures=svix_signature,
        now=datetime.now(UTC),
    ):
        raise HTTPException(401, "The signature does not match.")
    return _record(store, ResendEvent, body)


def _record(store: Store, shape: type[PostmarkEvent | ResendEvent], body: bytes) -> dict[str, bool]:
    """Both services try again unless they get a 200, so an event of no concern gets one too."""
    try:
        bounce = shape.model_validate_json(body).bounce()
    except ValidationError as error:
        raise explain(error.errors()) from None
    if bounce:
        with store.write() as tx:
            bounces.record(tx, bounce)
    return {"accepted": True}
