"""The kinds of mail, when each may go, and what can become of one."""

from enum import StrEnum

from shortlist.screening.stages import AWAITING_VERDICT, Stage


class MailKind(StrEnum):
    RECEIPT = "receipt"
    INVITE = "invite"
    REMINDER = "reminder"
    LAPSE = "lapse"
    DECLINE = "decline"
    DELAY = "delay"
    EXPIRY = "expiry"
    CONFIRMATION = "confirmation"
    CANCELLATION = "cancellation"
    NEW_CV_NEEDED = "new_cv_needed"
    STATUS_LINK = "status_link"
    # The rest go to reviewers.
    INTERVIEW = "interview"
    INTERVIEW_OFF = "interview_off"
    DIGEST = "digest"
    NO_FREE_SLOT = "no_free_slot"
    FAULT = "fault"
    RETENTION = "retention"
    SIGN_IN = "sign_in"


class MailStatus(StrEnum):
    PENDING = "pending"
    SENDING = "sending"
    SENT = "sent"
    FAILED = "failed"
    UNKNOWN = "unknown"
    CAPTURED = "captured"
    CANCELLED = "cancelled"


UNSETTLED = (MailStatus.PENDING, MailStatus.SENDING)
HANDED_OVER = (MailStatus.SENT, MailStatus.UNKNOWN, MailStatus.CAPTURED)

_TRUE_AT: dict[MailKind, tuple[Stage, ...]] = {
    MailKind.RECEIPT: tuple(stage for stage in Stage if stage is not Stage.WITHDRAWN),
    MailKind.INVITE: (Stage.INVITED,),
    MailKind.REMINDER: (Stage.INVITED,),
    MailKind.LAPSE: (Stage.LAPSED,),
    MailKind.DECLINE: (Stage.DECLINED,),
    MailKind.DELAY: AWAITING_VERDICT,
    MailKind.EXPIRY: (Stage.EXPIRED,),
    MailKind.CONFIRMATION: (Stage.BOOKED, Stage.HIRED),
    MailKind.CANCELLATION: (Stage.INVITED, Stage.WITHDRAWN, Stage.HIRED),
    MailKind.NEW_CV_NEEDED: AWAITING_VERDICT,
}


def fits(kind: MailKind, stage: Stage) -> bool:
    """Whether what this mail says is true of a thread at this stage."""
    return stage in _TRUE_AT.get(kind, tuple(Stage))
