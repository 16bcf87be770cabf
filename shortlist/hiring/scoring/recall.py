"""Recall: finding a person's earlier applications, by their address or by an identical CV."""

from sqlalchemy import bindparam
from sqlalchemy.orm import aliased
from sqlmodel import col, or_, select

from shortlist.engine import signing
from shortlist.engine.store.database import Tx
from shortlist.hiring.scoring.tables import Recall
from shortlist.hiring.threads.tables import Thread

_MOST_RECALLED = 20
_OWN = aliased(Recall)
_SAME_ADDRESS = col(Recall.address_key) == _OWN.address_key
_EARLIER = (
    select(Recall.application_id)
    .join(Thread)
    .join(_OWN, or_(_SAME_ADDRESS, Recall.cv_key == _OWN.cv_key))
    .where(_OWN.application_id == bindparam("thread"), Thread.id != _OWN.application_id)
    .where(Thread.applied_at <= bindparam("applied_at"))
    .order_by(_SAME_ADDRESS.desc(), col(Thread.applied_at).desc())
    .limit(_MOST_RECALLED)
)


def recall(tx: Tx, thread: Thread) -> list[str]:
    return list(tx.exec(_EARLIER, params={"thread": thread.id, "applied_at": thread.applied_at}))


def recall_entry(tx: Tx, thread: Thread, cv_digest: str) -> Recall:
    return Recall(
        application_id=thread.id,
        address_key=signing.keyed_hash(tx.settings, thread.email_key),
        cv_key=signing.keyed_hash(tx.settings, cv_digest),
    )
