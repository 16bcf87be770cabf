"""The commands, as processes of their own: crashes, the data, and the line between the sides."""

import json
import threading
from zipfile import ZipFile

import httpx2
import pytest

from shortlist.seeking.search import status
from tests.seeking import formats
from tests.seeking.boards import Job, jobs
from tests.seeking.seeker import CV, fit_by_first_word
from tests.support.disk import bytes_on_disk
from tests.support.ports import reserved_port
from tests.support.waiting import until

MARKER = "Zebrafinch"


def seek(seeker, *arguments, **options):
    done = seeker.command("seek", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_search(seeker, sources, cv=CV, name="Ada Okafor"):
    (seeker.folder / "cv.txt").write_text(cv)
    listed = "".join(f'[[sources]]\nurl = "{s["url"]}"\nkind = "{s["kind"]}"\n' for s in sources)
    person = f'[person]\nname = "{name}"\nemail = "ada@example.org"\ncv = "cv.txt"\n'
    listed += "[limits]\npropose_a_sweep = 0\n"
    (seeker.folder / "search.toml").write_text(person + listed)
    return "search.toml"


def serve(seeker):
    seeker.port = reserved_port()
    return seeker.spawn("seek", "serve", "--port", seeker.port)


@pytest.mark.long
def test_a_kill_in_mid_sweep_fetches_no_finished_page_again_and_pays_for_no_fit_twice(make_seeker):
    seeker, may_answer = make_seeker(model_concurrency=1), threading.Event()
    quick, paged = seeker.source("quick", jobs(3)), seeker.source("paged", [], "lever")

    def second_page_hangs(query):
        if query["skip"] != "0":
            may_answer.wait(120)
        return formats.lever("paged", [Job(n, "Chef") for n in range(100, 250)], query)

    def second_is_the_last_answered(request):
        seeker.model.gate.clear()
        return fit_by_first_word(request)

    seeker.boards.serve(formats.LISTINGS["lever"].format("paged"), second_page_hangs)
    seeker.model.script += [fit_by_first_word, second_is_the_last_answered]
    seeker.start(quick, paged, wants={"titles": "developer"})
    server = serve(seeker)
    seeker.until(lambda now: now.sweep and now.sweep.done == 1)
    until(lambda: len(seeker.boards.asked("paged")) == 2)
    assert until(lambda: list(seeker.state()["pages"].values()) == [1])
    server.kill(), server.wait(), may_answer.set()

    server = serve(seeker)
    until(lambda: len(seeker.model.requests) == 3, 60)
    assert seeker.stages()["scored"] == 2
    server.kill(), server.wait(), seeker.model.gate.set()
    seeker.start_worker().rest()

    assert len(seeker.boards.asked("quick")) == 1
    assert [seen.query["skip"] for seen in seeker.boards.asked("paged")] == ["0", "99", "99"]
    assert seeker.stages() == {"scored": 3, "passed_over": 150}
    assert len(seeker.model.requests) == 3 + 1


@pytest.mark.long
@pytest.mark.sqlite
def test_personal_data_is_in_no_history_or_log_and_forget_leaves_none(make_seeker, mailbox):
    seeker = make_seeker(smtp_url=mailbox.url, log_level="debug")
    sources = [seeker.source("acme", jobs(2)), {"url": f"{seeker.boards.url}/x", "kind": "ashby"}]
    cv = CV.replace("Okafor", MARKER) + f"Wrote {MARKER}ware in Python"
    seek(seeker, "start", write_search(seeker, sources, cv, f"Ada {MARKER}"))
    server = serve(seeker)
    until(lambda: mailbox.received, 60, seeker.log.read_text)
    workflow_id = seeker.ask(status.status).workflow_id

    histories = [
        seeker.temporal.history(workflow_id, one.run_id)
        for one in until(lambda: seeker.temporal.runs(workflow_id))
    ]
    recorded = b"".join(e.SerializeToString() for one in histories for e in one.events)
    assert b"score_posting" in recorded and MARKER.encode() not in recorded
    assert MARKER not in seeker.log.read_text() and "/sign-in/" in seeker.log.read_text()
    assert httpx2.get(f"http://127.0.0.1:{seeker.port}/jobs", trust_env=False).status_code == 404
    seek(seeker, "export")
    with ZipFile(seeker.folder / "job-search.zip") as archive:
        assert archive.read("cv.txt").decode() == cv
        assert [one["fit"] for one in json.loads(archive.read("postings.json"))] == [100, 100]
    server.terminate(), server.wait()

    assert "Forgotten" in seek(seeker, "forget", "--yes")

    kept = bytes_on_disk((seeker.folder / "data").iterdir()).lower()
    assert b"alembic_version" in kept
    assert not [w for w in (MARKER.lower(), "ada@example", "harbours") if w.encode() in kept]
    assert seeker.temporal.describe(workflow_id) is None and not seeker.temporal.runs(workflow_id)


@pytest.mark.both_engines
@pytest.mark.long
def test_a_search_runs_from_the_terminal_and_survives_a_restore(make_seeker):
    seeker = make_seeker()
    source = seeker.source("acme", jobs(2))
    read = json.loads(seek(seeker, "read", source["url"], "--kind", "greenhouse", "--json"))
    assert [one["text"] for one in read["items"]] == [Job(1).text] * 2
    assert "Started the search, with 1 source" in seek(
        seeker, "start", write_search(seeker, [source])
    )

    swept = seeker.command("seek", "sweep", "--wait")
    assert swept.stdout.endswith("Found 2 new postings, and scored 2.\n")
    assert (swept.returncode, swept.stderr) == (0, "") and "Temporal" not in swept.stdout

    first, _ = json.loads(seek(seeker, "list", "--stage", "scored", "--json"))["items"]
    assert (first["fit"], first["reason"], first["workplace"], first["pay"]) == (100, *[None] * 3)
    assert "CV: Shipped them with Docker" in seek(seeker, "show", first["id"])
    seek(seeker, "token", "Assistant")
    seek(seeker, "backup", "copy.db")
    changed = seek(seeker, "start", write_search(seeker, [source], CV + "Taught Rust"))
    assert "Scoring again would cost about $0.01" in changed
    seek(seeker, "token", "Assistant", "--revoke")
    assert "Left revoked: 1 token" in seek(seeker, "restore", "copy.db", "--yes")
    assert "2 scored" in seek(seeker, "status")
    refused = seeker.command("restore", "copy.db", "--yes")
    assert refused.returncode == 1 and "belongs to a job search" in refused.stderr
    checks = json.loads(seeker.command("seek", "doctor", "--json").stdout)
    assert [check["check"] for check in checks if not check["ok"]] == ["worker"]


def test_each_side_refuses_the_others_database_by_name(make_seeker, tmp_path):
    seeker = make_seeker()
    for command in ("status", "serve --port " + str(reserved_port())):
        refused = seeker.command(*command.split())
        assert refused.returncode == 1 and "belongs to a job search" in refused.stderr

    seeker._chosen |= {"data_dir": tmp_path / "screen", "database_url": None}
    assert seeker.command("reviewer", "add", "Rita", "rita@example.com").returncode == 0
    refused = seeker.command("seek", "list")
    assert refused.returncode == 1 and "belongs to a recruiting screen" in refused.stderr
