"""What makes a mail program show all of one application's mail as one conversation."""

import re

from shortlist.engine.mail import message
from shortlist.engine.mail.message import Letter
from shortlist.engine.once import HANDED_OVER
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, scrubbed
from shortlist.hiring.received import replies
from shortlist.hiring.threads import ledger
from shortlist.hiring.threads.tables import Thread

_ANSWERING = re.compile(r"^(?:(?:re|aw|sv|antw)\s*:\s*)+", re.IGNORECASE)
_MOST_REFERENCES = 10


def follow_on(tx: Tx, thread: Thread, letter: Letter) -> None:
    """Names the earlier mail between us and this address, and offers the latest one's subject."""
    sent = [
        (one.settled_at or one.queued_at, *message.identity(one.message))
        for one in ledger.to_applicant(tx, thread)
        if one.message and one.status in HANDED_OVER and one.recipient == letter.to_address
    ]
    received = [
        (one.at, one.note.message_id, one.note.subject)
        for one in replies.of(tx, thread.id)
        if email_key(one.note.sender) == thread.email_key
    ]
    earlier = sorted([*sent, *received], key=lambda one: one[0])
    ids = [message_id for _, message_id, _ in earlier if message_id]
    # Mail programs need the first and the last, and a header cannot grow without end.
    letter.references = ids[:1] + ids[1:][1 - _MOST_REFERENCES :]
    subjects = [scrubbed(subject) for *_, subject in earlier if subject]
    letter.values["earlier_subject"] = _ANSWERING.sub("", "".join(subjects[-1:]))
