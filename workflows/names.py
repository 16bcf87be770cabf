"""Workflow ids, task queues and search attributes. None holds anything personal."""

from enum import StrEnum

from temporalio.common import SearchAttributeKey

from shortlist.store.tables import Subject, workflow_id

ROLE = SearchAttributeKey.for_keyword("Role")
STAGE = SearchAttributeKey.for_keyword("Stage")


class Lane(StrEnum):
    """Slow work has task queues of its own, so that a backlog of one kind delays no other."""

    MAIN = ""
    CV = "-cv"
    MODEL = "-model"
    MAIL = "-mail"
    ASK = "-ask"


def task_queue(installation: str, lane: Lane = Lane.MAIN) -> str:
    return f"shortlist-{installation}{lane}"


def id_of(installation: str, subject: Subject, subject_id: str, role: str | None = None) -> str:
    match subject:
        case Subject.THREAD:
            return workflow_id(role or "", subject_id)
        case Subject.ROLE:
            return f"retention/{subject_id}/{installation}"
        case _:
            return f"{subject}/{subject_id}"


def schedule_id(installation: str, slug: str) -> str:
    return f"digest/{slug}/{installation}"
