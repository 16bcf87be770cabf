"""`serve` and `demo`, with the embedded Temporal server."""

import json
import subprocess
import sys
from contextlib import suppress

import httpx2
import psutil
import pytest

from cli.embedded import free_port
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.site import clean_environment
from tests.support.waiting import until

SHORTLIST = [sys.executable, "-m", "cli"]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.long
def test_serve_keeps_its_work_and_leaves_no_child_even_when_it_was_killed(tmp_path):
    port, there = free_port(), {"cwd": tmp_path, "env": clean_environment(), "text": True}
    (tmp_path / "role.toml").write_text(role_file.example())
    added = subprocess.check_output(
        [*SHORTLIST, "reviewer", "add", *people.REVIEWER, "--json"], **there
    )
    subprocess.check_output([*SHORTLIST, "role", "apply", "role.toml"], **there)
    headers = {"Authorization": f"Bearer {json.loads(added)['token']}"}
    api = httpx2.Client(
        base_url=f"http://127.0.0.1:{port}/api/v1", headers=headers, trust_env=False, timeout=60
    )

    def serve_one_applicant(email, stop):
        command = [*SHORTLIST, "serve", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **there) as server:
            try:
                assert f"localhost:{port}" in server.stdout.readline()
                assert "Temporal UI" in server.stdout.readline()
                form = {"name": "Ada", "email": email, "answers": json.dumps(people.ANSWERS)}
                api.post("/roles/developer/applications", data=form, files={"cv": b"Python"})
                until(lambda: email in api.get("/queue").text, 90)
                children = psutil.Process(server.pid).children(recursive=True)
                stop(server)
                server.wait(60)
            finally:
                server.kill()
        return children, server.returncode

    orphans, _ = serve_one_applicant("first@example.org", subprocess.Popen.kill)
    children, exit_code = serve_one_applicant("second@example.org", subprocess.Popen.terminate)

    assert len(orphans) >= 2 and exit_code == 0
    assert not any(map(is_alive, orphans + children))


@pytest.mark.long
def test_the_demo_plays_a_whole_role_and_touches_nothing_of_the_users(tmp_path, mailbox, model):
    theirs = {
        "SHORTLIST_SMTP_URL": mailbox.url,
        "ANTHROPIC_API_KEY": "sk-test",
        "ANTHROPIC_BASE_URL": model.url,
    }

    shown = subprocess.check_output(
        [*SHORTLIST, "demo"], cwd=tmp_path, env=clean_environment() | theirs, text=True
    )

    assert (shown.count(" booked "), shown.count(" declined "), shown.count(" lapsed ")) == (
        4,
        3,
        3,
    )
    assert (
        "Invited twice: 0" in shown and "keyword scorer" in shown and "played the reviewer" in shown
    )
    assert mailbox.received == model.requests == list(tmp_path.iterdir()) == []
