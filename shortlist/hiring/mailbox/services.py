"""The bounces that Postmark and Resend report by webhook, in each one's own shape."""

import base64
import hmac
from datetime import datetime, timedelta

from pydantic import AwareDatetime, BaseModel, Field

from shortlist.engine.inbox.incoming import ADDRESS
from shortlist.engine.mail.message import POSTMARK_METADATA
from shortlist.hiring.mailbox.bounces import UNDELIVERED, Bounce, our_ids

_SIGNED_WITHIN = timedelta(minutes=5)
_SUPPRESSED = "The sending service has stopped sending to this address. Lift that on its site."
# Postmark also calls a delay, an out-of-office reply and a spam complaint a bounce.
_POSTMARK_CAUSES = {
    "HardBounce": "The address does not exist, or takes no mail.",
    "BadEmailAddress": "The address does not exist.",
    "SoftBounce": "Their mailbox is full, or is switched off.",
    "DnsError": "Their mail server could not be found.",
    "Blocked": "Their mail server refused it, perhaps as spam.",
    "SpamNotification": "Their mail server refused it, perhaps as spam.",
    "DMARCPolicy": "Their mail server refused it under your domain's DMARC policy.",
    "ManuallyDeactivated": _SUPPRESSED,
    "SMTPApiError": "Postmark did not send it, as for an address that it suppresses. See its site.",
}
_RESEND_CAUSES = {
    "email.bounced": UNDELIVERED,
    "email.suppressed": _SUPPRESSED,
    "email.failed": "Resend could not send it. Its site says why.",
}


class PostmarkEvent(BaseModel):
    RecordType: str = "Bounce"
    Type: str = ""
    Email: str = ""
    Subject: str | None = None
    BouncedAt: AwareDatetime | None = None
    Metadata: dict[str, object] | None = None

    def bounce(self) -> Bounce | None:
        if self.RecordType != "Bounce" or self.Type not in _POSTMARK_CAUSES:
            return None
        ours = (self.Metadata or {}).get(POSTMARK_METADATA)
        return Bounce(
            ADDRESS.findall(self.Email),
            _POSTMARK_CAUSES[self.Type],
            our_ids(f"<{ours}@"),
            subject=self.Subject or "",
            at=self.BouncedAt,
        )


class ResendMail(BaseModel):
    to: list[str] = Field(default=[], max_length=100)
    subject: str | None = None
    message_id: str | None = None


class ResendEvent(BaseModel):
    type: str
    created_at: AwareDatetime | None = None
    data: ResendMail = ResendMail()

    def bounce(self) -> Bounce | None:
        if self.type not in _RESEND_CAUSES:
            return None
        return Bounce(
            ADDRESS.findall(" ".join(self.data.to)),
            _RESEND_CAUSES[self.type],
            our_ids(self.data.message_id or ""),
            subject=self.data.subject or "",
            at=self.created_at,
        )


def is_signed_by_resend(
    secret: str, body: bytes, *, id: str, timestamp: str, signatures: str, now: datetime
) -> bool:
    """Svix's scheme. There are several signatures while a secret is being replaced."""
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
        is_fresh = abs(now.timestamp() - int(timestamp)) <= _SIGNED_WITHIN.total_seconds()
    except (ValueError, OverflowError):
        return False
    digest = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
    right = b"v1," + base64.b64encode(digest)
    return is_fresh and any(hmac.compare_digest(right, one.encode()) for one in signatures.split())
