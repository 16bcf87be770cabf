"""`serve` and `demo`, with the embedded Temporal server."""

import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack, suppress

import httpx2
import psutil
import pytest

from cli import running
from server import embedded, temporal
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.ports import reserved_port
from tests.support.site import clean_environment
from tests.support.waiting import until

pytestmark = pytest.mark.long

SHORTLIST = [sys.executable, "-m", "cli"]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_serve_keeps_its_work_and_leaves_no_child_even_when_it_was_killed(tmp_path):
    port, there = reserved_port(), {"cwd": tmp_path, "env": clean_environment(), "text": True}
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
        "Invited twice: 0" in shown
        and "propose nothing" in shown
        and "played the reviewer" in shown
    )
    assert mailbox.received == model.requests == list(tmp_path.iterdir()) == []


@pytest.mark.sqlite
def test_a_second_serve_on_one_data_folder_is_refused_and_changes_nothing(make_site):
    site, port = make_site(), reserved_port()
    del site._chosen["public_url"]  # Links then lead to the port that was recorded at the start.
    first = site.spawn("serve", "--port", port)
    until(lambda: site.log.exists() and "worker is running" in site.log.read_text(), 120)

    for its_port in (port, reserved_port()):
        second = site.command("serve", "--port", its_port)
        assert second.returncode == 1 and "Another `shortlist serve` is running" in second.stderr
    assert (site.folder / "data" / "port").read_text() == str(port)
    assert site.command("backup", "copy.db").returncode == 0
    assert "Shortlist is running" in site.command("restore", "copy.db", "--yes").stderr

    first.kill()
    first.wait()
    site.spawn("serve", "--port", reserved_port())
    until(lambda: site.log.read_text().count("worker is running") == 2, 120, site.log.read_text)


async def test_whoever_shares_the_embedded_temporal_takes_it_over_when_its_owner_stops(tmp_path):
    settings = Settings(data_dir=tmp_path)

    async with AsyncExitStack() as second:
        async with embedded.provided(settings) as own:
            shared = await second.enter_async_context(embedded.provided(settings))
            assert shared.pid == (first_pid := own.pid)
        client = await asyncio.wait_for(temporal.connect_when_up(settings), 90)
        assert client.service_client.config.target_host == own.address
        assert embedded.running(settings).pid != first_pid

    assert embedded.running(settings) is None


@pytest.mark.parametrize("file", ["temporal.log", "temporal.json"])
async def test_a_file_that_the_embedded_temporal_cannot_write_is_logged_and_tried_again(
    tmp_path, caplog, file
):
    settings = Settings(data_dir=tmp_path)
    (tmp_path / file).symlink_to(tmp_path / "missing" / file)

    async with embedded.provided(settings) as own:
        await asyncio.to_thread(until, lambda: "Check" in caplog.text)
        (tmp_path / file).unlink()
        client = await asyncio.wait_for(temporal.connect_when_up(settings), 90)
        assert client.service_client.config.target_host == own.address


def test_a_failure_to_listen_names_the_option_at_fault():
    with running.listen("127.0.0.1", 0) as taken, pytest.raises(Refused, match="Try --port"):
        running.listen(*taken.getsockname())
    # This address is reserved for documents, so no machine has it.
    with pytest.raises(Refused, match="Check --host"):
        running.listen("192.0.2.1", 0)
