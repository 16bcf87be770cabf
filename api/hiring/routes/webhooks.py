"""Booking services' webhooks. A signed event is stored before it is answered."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from pydantic import BaseModel, ValidationError

from api.engine.access import Store
from shortlist.engine.errors import explain
from shortlist.hiring.interviews import booking_events, services
from shortlist.hiring.interviews.services import CalcomEvent, CalendlyEvent, GenericEvent

router = APIRouter(prefix="/webhooks", tags=["Webhooks"])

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
    is_signed = services.is_signed_by_calendly(
        secret,
        body,
        calendly_webhook_signature,
        datetime.now(UTC),
        store.settings.calendly_tolerance.span,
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
