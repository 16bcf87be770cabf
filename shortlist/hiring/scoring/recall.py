"""Recall: finding a person's earlier applications, by their address or by an identical CV."""

from sqlalchemy import bindparam
from sqlalchemy.orm import aliased
from sqlmodel import col, or_, select

from shortlist.engine import signing
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.scoring.tables import Recall

_MOST_RECALLED = 20
_OWN = aliased(Recall)
_SAME_ADDRESS = col(Recall.address_key) == _OWN.address_key
_EARLIER = (
    select(Recall.application_id)
    .join(ApplicationRow)
    .join(_OWN, or_(_SAME_ADDRESS, Recall.cv_key == _OWN.cv_key))
    .where(_OWN.application_id == bindparam("application"), _OWN.application_id != rows.ID)
    .where(ApplicationRow.applied_at <= bindparam("applied_at"))
    .order_by(_SAME_ADDRESS.desc(), col(ApplicationRow.applied_at).desc())
    .limit(_MOST_RECALLED)
)


def recall(tx: Tx, application: ApplicationRow) -> list[str]:
    params = {"application": application.id, "applied_at": application.applied_at}
    return list(tx.exec(_EARLIER, params=params))


def recall_entry(tx: Tx, application: ApplicationRow, cv_digest: str) -> Recall:
    return Recall(
        application_id=application.id,
        address_key=signing.keyed_hash(tx.settings, application.email_key),
        cv_key=signing.keyed_hash(tx.settings, cv_digest),
    )
