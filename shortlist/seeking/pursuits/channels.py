"""Sends an application to a Shortlist's API, or writes it as a mail."""

import json
from collections.abc import Mapping
from datetime import datetime
from email.utils import make_msgid
from mimetypes import guess_type

from pydantic import BaseModel, ValidationError

from shortlist.engine.failures import Failure, Kind, retry_after
from shortlist.engine.mail import composing
from shortlist.engine.text import scrubbed
from shortlist.seeking.documents.packet import Attachment, File, Packet
from shortlist.seeking.pursuits.submitting import NotOpen, Rejected, Submission
from shortlist.seeking.web.fetcher import Fetcher

_MOST_FIELDS_NAMED = 10


class _Said(BaseModel):
    """A Shortlist's answer, whether it took the application or not."""

    id: str = ""
    detail: str = ""
    errors: dict[str, str] = {}


async def to_a_shortlist(fetcher: Fetcher, submission: Submission, deadline: float) -> None:
    """Raises `Failure` unless the employer says that it has stored the application."""
    packet = submission.packet
    given = {one.question.key: one.value for one in packet.answers if one.value is not None}
    attached = {f"answers.{k}": one for k, one in given.items() if isinstance(one, Attachment)}
    answers = {key: value for key, value in given.items() if not isinstance(value, Attachment)}
    status, headers, body = await fetcher.post(
        packet.apply.to,
        {"name": packet.name, "email": packet.email, "answers": json.dumps(answers)},
        {
            part: (one.filename, submission.files[one].data)
            for part, one in {"cv": packet.cv, **attached}.items()
        },
        typed=submission.is_trusted,
        deadline=deadline,
    )
    try:
        said = _Said.model_validate_json(body)
    except ValidationError:
        said = _Said()
    if not (200 <= status < 300 and said.id):
        raise _refusal(status, headers, said, packet)


def as_mail(
    packet: Packet,
    files: Mapping[Attachment, File],
    sender: str,
    now: datetime,
    *,
    as_draft: bool = False,
) -> bytes:
    """It is the job seeker's own mail, so it never speaks of Shortlist, and replies go to them."""
    assert packet.letter
    kind = guess_type(packet.cv.filename)[0] or "application/octet-stream"
    return composing.compose(
        sender=(packet.name, sender),
        to=("", packet.apply.to),
        subject=packet.subject,
        date=now,
        message_id=make_msgid(domain=sender.rpartition("@")[2]),
        text=packet.letter.text,
        files=[composing.File(packet.cv.filename, kind, files[packet.cv].data)],
        headers={
            "Reply-To": packet.email if sender != packet.email else None,
            # Mail programs that know this header open the file as a draft.
            "X-Unsent": "1" if as_draft else None,
        },
    )


def _refusal(status: int, headers: Mapping[str, str], said: _Said, packet: Packet) -> Failure:
    wait = retry_after(headers)
    if status == 429:
        return Failure(Kind.PUT_OFF, "The employer's site asked for a later try (429).", wait)
    if status in (408, 503):
        return Failure(Kind.PASSING, f"The employer's site is in trouble ({status}).", wait)
    if status >= 500 or status < 300:
        # A proxy can give these after the employer has stored the application.
        return Failure(Kind.IN_DOUBT, f"The employer's site gave no receipt ({status}).", wait)
    if status == 409:
        return NotOpen()
    labels = {f"answers.{one.question.key}": one.question.label for one in packet.answers}
    fields = [
        f"“{labels.get(field) or scrubbed(field)}”: {scrubbed(message)}"
        for field, message in list(said.errors.items())[:_MOST_FIELDS_NAMED]
    ]
    return Rejected(status, " ".join(fields) or scrubbed(said.detail))
