"""`shortlist`, with a worker whose activities keep their I/O and lose all their logic.

It shows the limit for speed. An applicant still takes the real upload, relay and workflow, one call
to the model and two mails. Each write that makes a repeated step harmless changes one column. There
is no other query, no CV is read or masked, and no mail is written.
"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from temporalio import activity

from activities.engine.base import a_model_call, a_send, minutes, slow
from activities.hiring.mail import MailActivities
from activities.hiring.screening import ScreeningActivities
from cli.main import main
from shortlist.engine.mail import smtp
from shortlist.engine.mail.notices import NextMail
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import ScreeningStep, Stage
from shortlist.hiring.applications.state import ApplicationState
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring import scorer
from shortlist.hiring.scoring.request import Request
from tests.support import people

_REQUEST = Request(role_file.from_fields(people.role()).rubric.criteria, people.cv_lines(20))
_MAIL = b"Subject: Hello\r\n\r\n" + b"Thank you for applying to us.\r\n" * 100
_done = defaultdict(set)  # Each application's steps so far.


def _write(tx, id):
    rows.lock_application(tx, id).states_read += 1


def _after(id, step):
    (done := _done[id]).add(step)
    now, state = datetime.now(UTC), ApplicationState(stage=Stage.SCREENING, number=len(done))
    owed = ["receipt", "invite"] if "score" in done else ["receipt"]
    if kind := next((kind for kind in owed if kind not in done), None):
        state.mail = NextMail(id=f"{id}/{kind}", kind=kind, due_at=now - timedelta(minutes=1))
    if "score" not in done:
        state.step = ScreeningStep.SCORE
    else:
        state.stage = Stage.INVITED
    if "invite" in done:
        state.remind_at, state.lapse_at = now + timedelta(days=1), now + timedelta(days=2)
    return state


@activity.defn
@slow(minutes(3))
async def check_application(self, id: str) -> ApplicationState:
    await self._do(_write, id)
    return _after(id, "check")


@activity.defn
@slow(a_model_call)
async def score_cv(self, id: str) -> ApplicationState:
    async with self.calls:
        await self._database.do_first(lambda tx: _write(tx, id))
        await scorer.score(self._model, _REQUEST)
    await self._do(_write, id)
    return _after(id, "score")


@activity.defn
@slow(a_send)
async def send_mail(self, mail_id: str) -> ApplicationState:
    id, kind = mail_id.split("/")
    async with smtp.connect(self._database) as server:
        await smtp.address(server, self._database.settings, "ada@example.org")
        await self._do(_write, id)
        await server.data(_MAIL)
        await self._do(_write, id)
    return _after(id, kind)


if __name__ == "__main__":
    ScreeningActivities.check_application = check_application
    ScreeningActivities.score_cv, MailActivities.send_mail = score_cv, send_mail
    main()
