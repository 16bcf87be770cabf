"""Asks the applicant workflow's own code what it would do next, with no Temporal around it."""

from contextlib import suppress
from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest.mock import patch

from shortlist.hiring.threads.state import Start
from workflows.engine.waking import overdue
from workflows.hiring import applicant

# Only this process's own copy of the module is affected: a worker's sandbox loads another.
_AS_A_NEW_RUN = patch.object(applicant, "workflow", SimpleNamespace(patched=lambda _: True))


@dataclass
class Choice:
    name: str | None = None  # Of the activity that is due.
    later: list = field(default_factory=list)  # The instants for which it would set timers.


class _Chosen(Exception):
    pass


class _UpToItsFirstStep(applicant.ApplicantWorkflow):
    def __init__(self, state, now):
        super().__init__(Start("", state.stage))
        self._thread, self.woken = state, False
        self.now, self.choice = now, Choice()

    def _start(self, step, *_):
        """A step in the background is next unless a mail is due, since the model is instant."""
        self.choice.name = step.__name__
        return step

    async def take(self, step, *_):
        self.choice.name = step.__name__
        raise _Chosen

    async def first_of(self, deadlines, _):
        self.choice.later = [one.at for one in deadlines if one.at and one.at > self.now]
        due = overdue(deadlines, self.now)
        if due and (self.choice.name is None or due.then.__name__ == "send_mail"):
            await self.take(due.then)
        raise _Chosen


def next_step(state, now):
    run = _UpToItsFirstStep(state, now)
    with _AS_A_NEW_RUN, suppress(_Chosen, StopIteration):
        run.run(None).send(None)
    return run.choice
