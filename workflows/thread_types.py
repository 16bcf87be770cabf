"""The applicant workflow's input and deadlines. The sandbox runs that file anew for each run."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from shortlist.screening.stages import Stage
from shortlist.views.state import ThreadState
from workflows.names import Lane

ThreadStep = Callable[[Any, str], Awaitable[ThreadState]]


@dataclass(frozen=True)
class Start:
    application_id: str
    stage: Stage


@dataclass(frozen=True)
class Deadline:
    at: datetime | None
    then: ThreadStep
    summary: str
    lane: Lane = Lane.MAIN
