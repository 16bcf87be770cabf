"""The kinds of mail, the details that each stores, and the stages at which it is true."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel

from shortlist.engine.mail.tables import KINDS, Mail
from shortlist.hiring.applications.stages import (
    AWAITING_VERDICT,
    INTERVIEWING,
    WITH_AN_INTERVIEW,
    WITH_AN_OFFER,
    Stage,
)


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
    WITHDRAWAL = "withdrawal"
    MESSAGE = "message"
    INTERVIEW_REMINDER = "interview_reminder"
    OFFER = "offer"
    OFFER_REMINDER = "offer_reminder"
    # The rest go to reviewers.
    HOST_REMINDER = "host_reminder"
    SCORECARD = "scorecard"
    OFFER_ANSWERED = "offer_answered"
    OFFER_OFF = "offer_off"
    CALENDAR = "calendar"
    INTERVIEW = "interview"
    INTERVIEW_OFF = "interview_off"
    DIGEST = "digest"
    NO_FREE_SLOT = "no_free_slot"
    FAULT = "fault"
    RETENTION = "retention"
    SIGN_IN = "sign_in"


KINDS.learn(MailKind)

# What is queued when the undo window ends.
MAIL_OF_THE_VERDICT = {
    Stage.INVITING: MailKind.INVITE,
    Stage.OFFERING: MailKind.OFFER,
    Stage.DECLINING: MailKind.DECLINE,
}
INTERVIEW_REMINDERS = (MailKind.INTERVIEW_REMINDER, MailKind.HOST_REMINDER)
# Each round has its own mail of these kinds, which another round's does not replace.
OF_ONE_ROUND = (
    MailKind.CONFIRMATION,
    MailKind.CANCELLATION,
    MailKind.INTERVIEW,
    MailKind.SCORECARD,
    *INTERVIEW_REMINDERS,
)


class SentFile(BaseModel, frozen=True):
    """A file that a reviewer sends to an applicant. An `Attachment` has its bytes."""

    id: str
    name: str


class Details(BaseModel, extra="allow"):
    """What a mail says that its application's row does not, fixed when the mail is queued."""

    by: str = ""  # The reviewer who signs it.
    text: str = ""  # The reviewer's own words: a message, or a personal paragraph.
    file: SentFile | None = None
    offer_id: str = ""
    replaces: bool = False  # They have had another offer before this one.
    accepted: bool = False
    replies: list[str] = []  # The ids of those that a message marked as read.
    resent: bool = False  # A person asked for it again.
    reopened: bool = False
    extended: bool = False
    lapsed: bool = False
    wording: str = "decline"  # Which of a role's wordings a decline uses.
    booking_id: str = ""
    round: int = 1  # Of that booking.
    moved: bool = False
    cancelled: bool = False
    new_place: bool = False
    former_host: str = ""  # The name of someone who has left the role, and this interview with it.
    sequence: int | None = None  # Of its calendar event. None if it carries no event.
    # The event of an application that has been erased, and so has no booking left.
    event_id: str = ""
    start: datetime | None = None
    end: datetime | None = None


def details_of(mail: Mail) -> Details:
    return Details.model_validate(mail.details)


_TRUE_AT: dict[str, tuple[Stage, ...]] = {
    MailKind.RECEIPT: tuple(stage for stage in Stage if stage is not Stage.WITHDRAWN),
    MailKind.INVITE: (Stage.INVITED,),
    MailKind.REMINDER: (Stage.INVITED,),
    MailKind.LAPSE: (Stage.LAPSED,),
    MailKind.DECLINE: (Stage.DECLINED,),
    MailKind.DELAY: (*AWAITING_VERDICT, Stage.BOOKED),
    MailKind.EXPIRY: (Stage.EXPIRED,),
    MailKind.WITHDRAWAL: (Stage.WITHDRAWN,),
    MailKind.OFFER: (Stage.OFFERED,),
    MailKind.OFFER_REMINDER: (Stage.OFFERED,),
    MailKind.CONFIRMATION: WITH_AN_INTERVIEW,
    MailKind.CANCELLATION: (
        Stage.INVITED,
        *WITH_AN_OFFER,
        Stage.WITHDRAWN,
        Stage.HIRED,
        Stage.DECLINED,
    ),
    **dict.fromkeys(INTERVIEW_REMINDERS, INTERVIEWING),
    MailKind.NEW_CV_NEEDED: AWAITING_VERDICT,
}


def fits(kind: str, stage: Stage) -> bool:
    """Whether what this mail says is true of an application at this stage."""
    return stage in _TRUE_AT.get(kind, tuple(Stage))
