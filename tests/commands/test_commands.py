"""The commands, run as their user runs them."""

import json

import pytest

from cli.main import main
from cli.roles import _follow
from shortlist.engine.errors import Refused
from shortlist.engine.faults import MODEL
from shortlist.hiring.applications import faults
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.model import message

pytestmark = pytest.mark.long

SIXTH = '\n[[rubric.criteria]]\nkey = "security"\ntitle = "Security"\n'


def test_a_rubric_change_is_previewed_and_asks_first(site):
    site.at(site.apply(), "review")
    (site.folder / "role.toml").write_text(role_file.example() + SIXTH)

    refused = site.command("role", "apply", "role.toml", typed="n\n")

    assert refused.returncode == 1 and "--yes" in refused.stderr
    assert "1 undecided application" in refused.stdout and "at most $" in refused.stdout
    assert "18 of 25 is not 18 of 30" in refused.stdout
    assert site.everyone()[0]["rubric_version"] == 1
    agreed = site.command("role", "apply", "role.toml", "--wait", typed="y\n")
    assert "Re-scored 1 of 1, for $0.01" in agreed.stdout


def test_a_bad_role_file_or_setting_gets_a_message_and_no_traceback(make_site):
    site = make_site()
    (site.folder / "role.toml").write_text(role_file.example().replace("invite_at", "invit_at"))
    bad_file = site.command("role", "apply", "role.toml")
    (site.folder / ".env").write_text("SHORTLIST_MODEL_CONCURRENCY=many\n")
    bad_setting = site.command("status")

    assert "rubric.invit_at: Unknown key. Did you mean 'invite_at'?" in bad_file.stderr
    assert bad_setting.stderr.startswith("SHORTLIST_MODEL_CONCURRENCY: ")
    assert (bad_file.returncode, bad_setting.returncode) == (1, 1)


def test_a_folder_or_settings_file_that_cannot_be_used_gets_a_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["shortlist", "status"])
    monkeypatch.setattr("shortlist.engine.logs.configure", lambda level: None)
    (tmp_path / "file").touch()
    monkeypatch.setenv("SHORTLIST_DATA_DIR", "file")

    with pytest.raises(SystemExit, match="Cannot use file"):
        main()
    (tmp_path / ".env").write_text("A=1", encoding="utf-16")
    with pytest.raises(SystemExit, match="UTF-8"):
        main()


def test_waiting_for_a_re_score_ends_when_scoring_is_held(desk):
    desk.apply()
    desk.put_role(sixth=True)
    desk.do(faults.raise_fault, MODEL, "The key was refused.")

    with pytest.raises(Refused, match="scoring is paused"):
        _follow(desk.database, "developer")


def test_an_operator_finds_an_application_decides_it_and_sees_a_worker_polling(site):
    id = site.at(site.apply(name="Zoë [bold]Lindqvist"), "review")["id"]

    assert "Zoë [bold]Lindqvist" in site.command("queue").stdout
    stale = site.command("verdict", id, "invite", "--revision", 1)
    given = site.command("verdict", id, "invite", "--revision", 2, "--json")
    site.at(id, "invited")
    (found,) = json.loads(site.command("find", "zoe", "--json").stdout)
    status = json.loads(site.command("status", "--json").stdout)

    assert "has changed since" in stale.stderr
    assert json.loads(given.stdout)["verdicts"][0]["by"] == "Rita Reviewer"
    assert found["workflow_id"] == f"applicant/developer/{id}" and found["next_deadline"]
    assert "invite" in [event["kind"] for event in found["timeline"]]
    assert (status["workers_polling"], status["stages"]) == (1, {"invited": 1})


def test_try_shows_the_spread_and_a_route_that_flips_and_stores_nothing(make_site):
    site = make_site()
    (site.folder / "role.toml").write_text(role_file.example())
    (site.folder / "cv.txt").write_bytes(b"Ada Okafor\n" + people.cv(17))
    (site.folder / "empty.pdf").touch()
    generous = {key: {"lines": [3], "score": 4} for key in people.CRITERIA}
    site.model.script.append(message(json.dumps(generous)))

    shown = site.command("try", "role.toml", "cv.txt", "empty.pdf", "--repeat", 3).stdout

    assert "Spread: 3." in shown and "The route flips" in shown and "Cost: $0.0297" in shown
    assert "“Skill python is at level 4”" in shown and "The file is empty" in shown
    assert "Okafor" not in str(site.model.requests)
    assert site.api.get("/roles").json() == {"items": []}


def test_read_prints_what_a_cv_yields_and_exits_0_even_for_an_unreadable_one(make_site):
    site = make_site()
    (site.folder / "empty.pdf").touch()

    result = site.command("read", "empty.pdf", "--json")

    read = json.loads(result.stdout)
    assert (result.returncode, read["readable"], read["text"]) == (0, False, "")
    assert "empty" in read["problem"]
