"""An upgrade takes back the proposals that rested on keywords, or on an answer to another rule."""

import json
from contextlib import closing

import pytest

from shortlist import migrations
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.review import interventions
from shortlist.hiring.review.application import application_view
from tests.support import people
from tests.upgrades.record import RECORDED, SECRET_KEY
from tests.upgrades.test_upgrades import restore, unpacked

RELEASE = RECORDED / "0.2.0"
STORED = json.loads(unpacked(RELEASE / "expected.json.gz"))["applications"]


def at(stage):
    return next(one for one in STORED if one["stage"] == stage and one["total"] is not None)


def opened(tmp_path, database_url, change):
    restore(RELEASE, tmp_path, database_url, change)
    database = Database(
        Settings(data_dir=tmp_path / "data", database_url=database_url, secret_key=SECRET_KEY)
    )
    migrations.migrate(database)
    return closing(database)


@pytest.mark.both_engines
def test_keywords_propose_nothing_for_those_who_wait(tmp_path, database_url):
    change = """UPDATE score SET scorer = 'keywords', route = 'decline';
        UPDATE thread SET route = 'decline', flags = '["keyword_scorer", "unticked"]'
        WHERE score_id IS NOT NULL"""
    with opened(tmp_path, database_url, change) as database, database.write() as tx:
        waiting, declined = (
            application_view(tx, at(stage)["id"]) for stage in ("review", "declined")
        )
        assert (waiting.route, waiting.flags) == ("review", ["keyword_scorer"])
        assert waiting.revision == at("review")["revision"] + 1
        assert waiting.asked == {rule["key"]: rule["question"] for rule in people.role()["rules"]}

        assert declined.route == "decline"
        assert interventions.reopen(tx, declined.id, by="Rita").step == "check"


def test_an_answer_of_another_kind_no_longer_shows_as_met(tmp_path, database_url):
    change = "UPDATE thread SET route = 'invite', answers = json_set(answers, '$.right_to_work', 1)"
    with opened(tmp_path, database_url, change) as database, database.read() as tx:
        waiting = application_view(tx, at("review")["id"])

    assert (waiting.route, waiting.not_asked) == ("review", ["May you work in the UK?"])
    assert [rule.key for rule in waiting.rules] == ["years", "salary"]
