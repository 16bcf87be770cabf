"""Where a model stands with the exam, as the command, the pages and the API show it."""

from datetime import datetime

from pydantic import BaseModel, Field

from shortlist.engine import installation
from shortlist.engine.errors import Conflict
from shortlist.engine.model import exams, ledger
from shortlist.engine.model.exams import Check, Exam, Standing
from shortlist.engine.settings import MODEL_SETTINGS
from shortlist.engine.store.database import Tx
from shortlist.hiring.exam.cases import cases
from shortlist.hiring.exam.sitting import answers_in

NEEDS_A_MODEL = f"There is no model to examine. Use the Set-up page, or set {MODEL_SETTINGS}."


class Sitting(BaseModel):
    id: str
    scorer: str
    edition: int = Field(description="Of the exam and the scoring prompt.")
    begun_at: datetime
    finished_at: datetime | None
    passed: bool | None = Field(description="Null until it has finished.")
    checks: list[Check]
    cvs_done: int
    cvs: int
    waits_for: str | None = Field(description="What is wrong with the model's server.")
    in_background: bool = Field(description="Whether a worker makes its calls.")
    cost_usd: float


class ModelStanding(BaseModel):
    scorer: str
    standing: Standing
    may_propose: bool
    in_words: str
    sittings: list[Sitting] = Field(description="Newest first.")

    @property
    def under_way(self) -> Sitting | None:
        current = (one for one in self.sittings if one.edition == exams.EDITION)
        return next((one for one in current if not one.finished_at), None)

    @property
    def latest(self) -> Sitting | None:
        return next((one for one in self.sittings if one.finished_at), None)


def of_model(tx: Tx, scorer: str | None = None) -> ModelStanding:
    """By default, of the one that the worker uses."""
    scorer = scorer or installation.scorer(tx)
    standing = exams.standing(tx, scorer)
    return ModelStanding(
        scorer=scorer,
        standing=standing,
        may_propose=standing.may_propose,
        in_words=standing.in_words(scorer),
        sittings=[_sitting(tx, exam) for exam in exams.sittings(tx, scorer)],
    )


def sitting(tx: Tx, exam_id: str) -> Sitting:
    return _sitting(tx, tx.get_one(Exam, exam_id))


def cost_in_words(tx: Tx, scorer: str) -> str:
    price = ledger.price(tx.settings, scorer)
    asks = f"The exam has the model score {len(cases())} invented CVs"
    if likely := sum(case.request.prompt.likely_cost(price) for case in cases().values()):
        return f"{asks}, for about ${max(likely, 0.01):.2f}."
    if ledger.listed_price(tx.settings, scorer):
        return f"{asks}, at no cost."
    return f"{asks}. No price is known for this model, so it counts as free."


def ask_for(tx: Tx, *, scorer_seen: str | None = None, latest_seen: str | None = None) -> None:
    """Has the worker's model sit it. Its author may name the model and the result that they saw."""
    installation.lock(tx)
    model = of_model(tx)
    if model.standing is Standing.KEYWORDS:
        raise Conflict(NEEDS_A_MODEL)
    latest = model.latest.id if model.latest else ""
    if scorer_seen not in (None, model.scorer) or latest_seen not in (None, latest):
        raise Conflict("The model or its result has changed since you looked. Nothing was begun.")
    exams.begin(tx, model.scorer, in_background=True)


def _sitting(tx: Tx, exam: Exam) -> Sitting:
    done = sum(answer.is_final for answer in answers_in(exam).values())
    done, count = (len(exam.answers),) * 2 if exam.finished_at else (done, len(cases()))
    cost = round(ledger.totals(tx, ledger.of_subject(exam.id)).cost_usd, 6)
    return Sitting(**dict(exam), cvs_done=done, cvs=count, cost_usd=cost)
