"""What a worker does for the installation as a whole: sign on, and find runs that were lost."""

from sqlmodel import col, or_, select

from shortlist import links
from shortlist.errors import Refused
from shortlist.mail.kinds import UNSETTLED
from shortlist.scoring.scorer import scorer_name
from shortlist.screening.stages import OPEN
from shortlist.store import events, rows
from shortlist.store.conversations import Conversation
from shortlist.store.database import Tx
from shortlist.store.events import Signal
from shortlist.store.tables import Erasure, Event, Mail, Role, Subject, Thread
from shortlist.views.retention import retention_of
from shortlist.views.state import notice_state, thread_state

Owner = tuple[Subject, str, str | None]  # What a workflow is about, its id, and a thread's role.


def sign_on(tx: Tx) -> str:
    """Records how the worker is set up. Returns the installation's name."""
    installation = rows.installation(tx)
    installation.scorer = scorer_name(tx.settings)
    installation.sends_mail = tx.settings.smtp_url is not None
    return installation.name


def note_round(tx: Tx) -> None:
    """A worker has reached both Temporal and the database."""
    rows.installation(tx).worker_seen_at = tx.now


def check_key(tx: Tx, *, adopt: bool = False) -> None:
    """Hosts share the database but no folder, so each could make a secret key of its own."""
    rows.lock_diary(tx)
    installation, own = rows.installation(tx), links.key_check(tx.settings)
    if installation.key_check not in (None, own) and not adopt:
        raise Refused(
            "This database is used with another secret key, so links in mail would not work here. "
            "Set SHORTLIST_SECRET_KEY to the same value on every host: a generated one is in the "
            "first host's data folder, as secret_key. To change it, run `shortlist adopt-key`."
        )
    installation.key_check = own


def expected_runs(tx: Tx) -> list[Owner]:
    """Everything that may need a running workflow. `restart` looks closely at each."""
    unsettled = col(Mail.status).in_(UNSETTLED)
    has_work = or_(
        col(Thread.stage).in_(OPEN),
        col(Thread.step).is_not(None),
        col(Thread.id).in_(select(Mail.application_id).where(unsettled)),
    )
    threads = tx.exec(select(Thread.id, Thread.role).where(has_work))
    others = {
        Subject.NOTICE: select(Mail.id).where(unsettled, col(Mail.application_id).is_(None)),
        Subject.ROLE: select(Role.slug).where(col(Role.closed_at).is_not(None)),
        Subject.ERASURE: select(Erasure.id).where(col(Erasure.checked_at).is_(None)),
        Subject.CONVERSATION: select(Conversation.id),
    }
    return [
        *((Subject.THREAD, application_id, slug) for application_id, slug in threads),
        *((subject, one, None) for subject, ids in others.items() for one in tx.exec(ids)),
    ]


def restart(tx: Tx, subject: Subject, subject_id: str) -> bool:
    """Signals a workflow that is not running, unless it had its reasons to end."""
    on_its_way = select(Event.id).where(
        Event.subject_id == subject_id, col(Event.deliver_at).is_not(None)
    )
    if tx.exec(on_its_way).first() or not _needs_a_run(tx, subject, subject_id):
        return False
    if subject is Subject.THREAD:
        detail = "Its workflow was not running, so it was started again from this stage."
        events.record(tx, rows.thread(tx, subject_id), "restarted", detail, signal=Signal.CHANGE)
    else:
        events.announce(tx, subject, subject_id, "restarted")
    return True


def _needs_a_run(tx: Tx, subject: Subject, subject_id: str) -> bool:
    match subject:
        case Subject.THREAD:
            is_there = tx.get(Thread, subject_id, with_for_update=True) is not None
            return is_there and thread_state(tx, subject_id).needs_a_run
        case Subject.NOTICE:
            return notice_state(tx, subject_id) is not None
        case Subject.ROLE:
            return retention_of(tx, rows.role(tx, subject_id)).to_erase > 0
        case Subject.CONVERSATION:
            return tx.get(Conversation, subject_id) is not None
        case _:
            return tx.get_one(Erasure, subject_id).checked_at is None
