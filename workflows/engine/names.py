"""Task queues and search attributes. Neither holds anything personal."""

from enum import StrEnum

from temporalio.common import SearchAttributeKey

ROLE = SearchAttributeKey.for_keyword("Role")
STAGE = SearchAttributeKey.for_keyword("Stage")


class TaskQueue(StrEnum):
    """Slow work has task queues of its own, so that a backlog of one kind delays no other."""

    MAIN = ""
    CV = "-cv"
    MODEL = "-model"
    MAIL = "-mail"
    ASK = "-ask"
    WEB = "-web"
    POLL = "-poll"


def task_queue(installation: str, queue: TaskQueue = TaskQueue.MAIN) -> str:
    return f"shortlist-{installation}{queue}"
