"""Webhooks for bookings and for bounces. A signed event is stored before it is answered."""

import hmac
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from fastapi.security import HTTPBasic, HTTPBasicCredentials
from pydantic import BaseModel, ValidationError

from api.engine.access import Store
from shortlist.engine.errors import explain
from shortlist.hiring.interviews import booking_events, services
from shortlist.hiring.interviews.services import CalcomEvent, CalendlyEvent, GenericEvent
from shortlist.hiring.mailbox import bounces
from shortlist.hiring.mailbox.services import PostmarkEvent, ResendEvent, is_signed_by_resend

router = APIRouter(prefix="/webhooks", tags=["Webhooks"])
bounce_router = APIRouter(prefix="/webhooks", tags=["Webhooks"])

Shape = type[GenericEvent | CalcomEvent | CalendlyEvent]
Signature = Annotated[str, Header()]


async def _body(request: Request) -> bytes:
    return await request.body()


async def _secret(store: Store) -> str:
    if store.settings.webhook_secret is None:
        raise HTTPException(401, "No signature can be checked. Set SHORTLIST_WEBHOOK_SECRET.")
    return store.settings.webhook_secret.get_secret_value()


RawBody = Annotated[bytes, Depends(_body)]
Secret = Annotated[str, Depends(_secret)]


def takes(shape: type[BaseModel]) -> dict[str, Any]:
    """The signature covers the raw bytes, so FastAPI is not left to parse them."""
    return {"requestBody": {"content": {"application/json": {"schema": shape.model_json_schema()}}}}


@router.post("/booking", status_code=202, openapi_extra=takes(GenericEvent))
def booking(
    store: Store, secret: Secret, body: RawBody, x_shortlist_signature: Signature = ""
) -> dict[str, bool]:
    """For any service. The signature is the hex HMAC-SHA256 of the body."""
    is_signed = services.is_signed(secret, body, x_shortlist_signature)
    return _record(store, GenericEvent, body, is_signed)


@router.post("/calcom", status_code=202, openapi_extra=takes(CalcomEvent))
def calcom(
    store: Store, secret: Secret, body: RawBody, x_cal_signature_256: Signature = ""
) -> dict[str, bool]:
    return _record(store, CalcomEvent, body, services.is_signed(secret, body, x_cal_signature_256))


@router.post("/calendly", status_code=202, openapi_extra=takes(CalendlyEvent))
def calendly(
    store: Store, secret: Secret, body: RawBody, calendly_webhook_signature: Signature = ""
) -> dict[str, bool]:
    now, tolerance = datetime.now(UTC), store.settings.calendly_tolerance.span
    is_signed = services.is_signed_by_calendly(
        secret, body, calendly_webhook_signature, now, tolerance
    )
    return _record(store, CalendlyEvent, body, is_signed)


def _record(store: Store, shape: Shape, body: bytes, is_signed: bool) -> dict[str, bool]:
    """The same answer for anyone, known or not: Calendly disables a hook that keeps failing."""
    if not is_signed:
        raise HTTPException(401, "The signature does not match.")
    try:
        event = shape.model_validate_json(body)
        facts = event.facts() if isinstance(event, CalcomEvent) else [event.fact()]
    except ValidationError as error:
        raise explain(error.errors()) from None
    for fact in filter(None, facts):
        with store.write() as tx:
            booking_events.record(tx, fact)
    return {"accepted": True}


_BASIC = HTTPBasic(description="Any user name, with SHORTLIST_WEBHOOK_SECRET as the password.")
Login = Annotated[HTTPBasicCredentials, Depends(_BASIC)]


@bounce_router.post("/postmark", openapi_extra=takes(PostmarkEvent))
def postmark(store: Store, secret: Secret, body: RawBody, login: Login) -> dict[str, bool]:
    """Postmark signs nothing, and sends the login that is written in the webhook's address."""
    if not hmac.compare_digest(login.password.encode(), secret.encode()):
        raise HTTPException(401, "The password does not match.", {"WWW-Authenticate": "Basic"})
    return _record_bounce(store, PostmarkEvent, body)


@bounce_router.post("/resend", openapi_extra=takes(ResendEvent), name="resend_webhook")
def resend(
    store: Store,
    body: RawBody,
    svix_id: Signature = "",
    svix_timestamp: Signature = "",
    svix_signature: Signature = "",
) -> dict[str, bool]:
    if (secret := store.settings.resend_webhook_secret) is None:
        why = "No signature can be checked. Set SHORTLIST_RESEND_WEBHOOK_SECRET."
        raise HTTPException(401, why)
    signed = {"id": svix_id, "timestamp": svix_timestamp, "signatures": svix_signature}
    if not is_signed_by_resend(secret.get_secret_value(), body, **signed, now=datetime.now(UTC)):
        raise HTTPException(401, "The signature does not match.")
    return _record_bounce(store, ResendEvent, body)


def _record_bounce(
    store: Store, shape: type[PostmarkEvent | ResendEvent], body: bytes
) -> dict[str, bool]:
    """Both services try again unless they get a 200, so an event of no concern gets one too."""
    try:
        bounce = shape.model_validate_json(body).bounce()
    except ValidationError as error:
        raise explain(error.errors()) from None
    if bounce:
        with store.write() as tx:
            bounces.record(tx, bounce)
    return {"accepted": True}
