"""What 0.2.0 stored of the model's cost, and of a question that it was answering."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest
from sqlmodel import select

from shortlist.engine.model import ledger
from shortlist.engine.model.providers import open_model
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.admin.status import status
from shortlist.hiring.asking.assistant import ASSISTANT
from shortlist.hiring.asking.tables import Conversation
from shortlist.hiring.asking.transcript import transcript
from shortlist.hiring.reports.report import report
from shortlist.hiring.reports.role import role
from shortlist.hiring.role_drafts import jobs
from shortlist.migrations import migrate
from shortlist.seeking.search import costs
from tests.support.model import KEY, message
from tests.support.temporal import run
from tests.upgrades.record import RECORDED
from tests.upgrades.test_upgrades import restore, unpacked

RELEASE = RECORDED / "0.2.0"
SPENT = """
DELETE FROM errand_file; DELETE FROM errand;
UPDATE scoring_call SET cost_usd = 0; UPDATE role SET erased_cost_usd = 0;
UPDATE rubric_version SET erased_cost_usd = 0;
UPDATE scoring_call SET cost_usd = 1 WHERE id =
    (SELECT min(id) FROM scoring_call WHERE role = 'developer' AND paid_by_version IS NULL);
UPDATE role SET erased_cost_usd = 6, asking_cost_usd = 56 WHERE slug = 'developer';
UPDATE rubric_version SET erased_cost_usd = 2 WHERE role = 'developer' AND version = 2;
UPDATE conversation SET cost_usd = 24;
UPDATE turn SET cost_usd = 8, unaccounted_calls = 1;
INSERT INTO errand (id, purpose, reviewer_id, role, digest, editor, given, begun, result, at,
    finished, cost_usd, unaccounted_usd, tokens_in, tokens_out)
SELECT 'e', 'draft', min(id), 'developer', '', '{}', '{}', 1, '{}', '2026-12-29 06:00:00.000000',
    1, 64, 128, 0, 0 FROM reviewer;
"""
THOUGHT = {"type": "thinking", "thinking": "Let me see.", "signature": "s"}
SEARCH = {"type": "tool_use", "id": "t1", "name": "search", "input": {"route": "none"}}
REFUSED = {"type": "tool_result", "tool_use_id": "t1", "content": "No.", "is_error": True}
MESSAGES = [
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Hello."},
    {"role": "user", "content": [{"type": "text", "text": t} for t in ("In view", "Who?")]},
    {"role": "assistant", "content": [THOUGHT, SEARCH]},
    {"role": "user", "content": [REFUSED]},
    {"role": "assistant", "content": [THOUGHT, SEARCH | {"id": "t2", "input": {}}]},
]


@contextmanager
def upgraded(folder, database_url=None, **settings):
    chosen = Settings(data_dir=folder / "data", database_url=database_url, **settings)
    with closing(Database(chosen)) as database:
        migrate(database)
        yield database


@pytest.mark.both_engines
def test_every_cost_is_shown_as_it_was(tmp_path, database_url):
    restore(RELEASE, tmp_path, database_url, SPENT)

    with upgraded(tmp_path, database_url) as database, database.read() as tx:
        seen, whole = role(tx, "developer"), report(tx, "developer")
        assert (seen.cost_usd, seen.rescore.cost_usd, whole.erased_cost_usd) == (7, 2, 6)
        assert sum(one.cost_usd for one in whole.spend) == 1
        assert (whole.asking_cost_usd, whole.drafting_cost_usd) == (56, 64)
        assert status(tx).cost_usd == 7 + 56 + 64

        conversation = tx.exec(select(Conversation)).one()
        asker = tx.get_one(Reviewer, conversation.reviewer_id)
        talk = transcript(tx, conversation.id, asker)
        [turn] = talk.turns
        assert (talk.cost_usd, turn.cost_usd, turn.tokens_in) == (24, 8, 4000)
        assert turn.cost_is_a_bound and jobs.spent(tx, "developer", asker) == 64 + 128


def test_what_a_job_search_has_spent_still_counts(tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "shortlist.db")) as old:
        old.executescript(unpacked(RELEASE / "search.sql.gz"))
        old.executescript("UPDATE fit_call SET unaccounted_usd = 1")
        calls, cost = old.execute("SELECT count(*), sum(cost_usd) FROM fit_call").fetchone()

    with upgraded(tmp_path) as database, database.read() as tx:
        assert ledger.totals(tx).calls == calls > 0
        assert costs.spent(tx) == pytest.approx(cost + calls)


@pytest.mark.both_engines
def test_a_question_that_was_half_answered_goes_on(tmp_path, database_url, model):
    half = f"UPDATE turn SET ending = NULL, messages = '{json.dumps(MESSAGES)}'"
    restore(RELEASE, tmp_path, database_url, half)
    model.answer = message("These.")

    async def answer(database):
        id = await database.ask(lambda tx: tx.exec(select(Conversation.id)).one())
        await database.do(ASSISTANT.keep_results, await database.ask(ASSISTANT.use_tools, id))
        call = await database.do(ASSISTANT.begin_call, id)
        async with open_model(database.settings) as provider:
            return await provider.call(call.prompt)

    where = {"anthropic_api_key": KEY, "anthropic_base_url": model.url}
    with upgraded(tmp_path, database_url, **where) as database:
        assert run(answer(database)).text == "These."

    *stored, results = model.requests[0]["messages"]
    assert stored == MESSAGES and results["content"][0]["tool_use_id"] == "t2"
