"""Many clients at once: slow ones, large ones, and a whole campus behind one address."""

import json
import os
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from api.engine import access
from server import connections
from shortlist.cv.reading import MAX_BYTES
from tests.support import people, processes
from tests.support.waiting import until

pytestmark = pytest.mark.long

API, PAGE = "/api/v1/roles/developer/applications", "/jobs/developer"


def half_an_upload(path):
    return (
        f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: 900000\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="cv"; filename="cv.txt"\r\n\r\nHalf'
    ).encode()


STALLS = [b"", b"GET /healthz HTTP/1.1\r\nHo", half_an_upload(API), half_an_upload(PAGE)]


@pytest.fixture
def idle_site(make_site):
    def make(**settings):
        site = make_site(**settings)
        site.put_role()
        return site

    return make


def connect(site, sent=b""):
    client = socket.create_connection(("127.0.0.1", site.outsider.base_url.port), timeout=90)
    client.sendall(sent)
    return client


def apply(site, path, number, cv=b"Text", **changes):
    form = {"name": "Ada", "email": f"ada{number}@example.org"}
    if path == API:
        form["answers"] = json.dumps(people.ANSWERS)
    else:
        form |= {f"answers.{key}": str(answer) for key, answer in people.ANSWERS.items()}
    return site.outsider.post(path, data=form | changes, files={"cv": ("cv.txt", cv)}, timeout=300)


def test_a_client_that_stalls_or_only_drips_is_cut_off(idle_site, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE", 0.5)
    site = idle_site()
    after_an_answer = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /hea"

    for sent in (*STALLS, after_an_answer):
        with connect(site, sent) as client:
            client.settimeout(4)
            assert client.makefile("rb").read().count(b"HTTP/1.1") == (sent is after_an_answer)
    with connect(site, half_an_upload(PAGE)) as client, pytest.raises(ConnectionError):
        for _ in range(200):
            client.sendall(b".")
            time.sleep(0.05)


def test_a_slow_upload_and_a_slow_answer_are_waited_for(idle_site, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE", 1)
    site = idle_site()

    def slowly():
        for _ in range(25):
            yield b" " * 2000
            time.sleep(0.1)
        yield json.dumps(people.role(title="Slow")).encode()

    with ThreadPoolExecutor() as pool:
        with site.database.write():
            headers = {"Content-Type": "application/json"}
            put = pool.submit(site.api.put, "/roles/developer", content=slowly(), headers=headers)
            time.sleep(5)
        assert put.result().is_success


def test_more_stalled_clients_than_open_files_stop_nothing_for_good_and_flood_no_log(idle_site):
    site = idle_site()
    api = site.spawn_api()
    resource.prlimit(api.pid, resource.RLIMIT_NOFILE, (1024, 1024))

    with ExitStack() as stack:
        stalled = [stack.enter_context(connect(site, STALLS[n % 4])) for n in range(1030)]
        until(lambda: "near the limit on open files" in site.log.read_text())
        assert stalled[0].recv(1) == b""
        with connect(site, b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n") as monitor:
            assert monitor.recv(12) == b"HTTP/1.1 200"

    assert len(site.log.read_text().splitlines()) < 20


def test_the_api_raises_its_own_limit_on_open_files(idle_site):
    site = idle_site(launch=processes.fresh)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
    try:
        site.spawn_api()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))

    with ExitStack() as stack:
        for _ in range(1030):
            stack.enter_context(connect(site))
        with connect(site, b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n") as monitor:
            monitor.settimeout(connections.PATIENCE / 2)
            assert monitor.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize("path", [API, PAGE, "/webhooks/booking"])
def test_an_abandoned_upload_is_no_error_of_ours(idle_site, caplog, path):
    caplog.set_level("INFO", "api")
    site = idle_site()

    connect(site, half_an_upload(path)).close()

    until(lambda: "Request." in caplog.messages)
    ours = [record for record in caplog.records if record.name.startswith(("api", "uvicorn"))]
    assert [(record.levelname, record.fields["status"]) for record in ours] == [("INFO", 400)]


@pytest.mark.both_engines
def test_thirty_of_the_largest_uploads_at_once_keep_the_api_under_250_mb(idle_site):
    site = idle_site(launch=processes.fresh)
    api, cv = site.spawn_api(), os.urandom(MAX_BYTES)

    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda n: apply(site, PAGE if n % 2 else API, n, cv), range(30)))

    assert len(site.everyone()) == 30
    status = Path(f"/proc/{api.pid}/status").read_text()
    assert int(status.partition("VmHWM:")[2].split()[0]) < 250_000


def test_a_body_of_unknown_keys_gets_a_short_answer(idle_site):
    site = idle_site()
    many = {f"k{n}": 0 for n in range(70_000)}

    for body in (many, {"k" * 900_000: 0}):
        for answer in (
            site.api.put("/roles/developer", json=people.role() | body),
            site.api.post("/applications/any/verdict", json=body),
        ):
            assert answer.status_code == 422 and "Unknown key" in answer.text
            assert len(answer.content) < 4000
    refused = site.api.put("/roles/developer", json=people.role() | many).json()
    assert refused["errors"]["and more"] == "Not listed: 69,970."


def test_a_hundred_applicants_on_one_network_get_through_by_default(idle_site):
    site = idle_site()

    for number in range(100):
        assert apply(site, PAGE, number, email="mistyped").status_code == 422
        assert apply(site, PAGE if number % 2 else API, number).status_code in (202, 303)

    assert len(site.everyone()) == 100


def test_only_forms_that_were_taken_count_even_when_many_come_at_once(idle_site):
    site = idle_site(applications_per_hour=3)
    for path in (API, PAGE, "/sign-in") * 4:
        assert apply(site, path, 0, email="mistyped").status_code == 422

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: apply(site, PAGE if n % 2 else API, n), range(12)))

    assert len(site.everyone()) == 3


def test_a_refusal_says_when_to_try_again_and_that_time_is_right(idle_site, monkeypatch):
    class Clock:
        now = time.monotonic()
        monotonic = staticmethod(lambda: Clock.now)

    Clock.now = float(int(Clock.now))
    monkeypatch.setattr(access, "time", Clock)
    site = idle_site(applications_per_hour=1)
    apply(site, API, 1)

    Clock.now += 45 * 60
    for path in (API, PAGE):
        refused = apply(site, path, 2)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "900")
        assert "try again in 15 minutes" in refused.text
    Clock.now += 900
    assert [apply(site, API, number).status_code for number in (2, 3)] == [202, 429]
