"""Whatever a process has to report is a line of JSON that quotes nothing, and is not repeated."""

import json
import logging
import subprocess
import sys

import pytest

from shortlist.engine import logs

PROGRAM = """
import asyncio, errno, smtplib, threading, warnings
from shortlist.engine import logs

def fail(*_):
    raise KeyError("ada@example.org")

async def fail_in_a_group():
    async def part():
        fail()
    async with asyncio.TaskGroup() as group:
        group.create_task(part())

async def fail_in_a_callback():
    asyncio.get_running_loop().call_soon(fail, "ada@example.org")
    await asyncio.sleep(0)

async def throw(error):
    raise error

logs.configure("info")
"""


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def run(statement):
    """In a process of its own, since pytest takes warnings and stray errors for itself."""
    command = [sys.executable, "-c", PROGRAM + statement]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_warning_is_logged_with_its_kind_and_place_but_not_its_text():
    log = run("warnings.warn('Cannot read ada@example.org', RuntimeWarning)").stderr

    [line] = lines(log)
    assert (line["level"], line["warning"]) == ("warning", "RuntimeWarning")
    assert line["place"] == f"<string>:{len(PROGRAM.splitlines()) + 1}"
    assert "ada@" not in log


@pytest.mark.parametrize(
    "statement",
    ["threading.Thread(target=fail).start()", "type('Doomed', (), {'__del__': fail})()"],
    ids=["in a thread", "in a finaliser"],
)
def test_an_error_that_nothing_catches_is_logged_without_its_text(statement):
    log = run(statement).stderr

    [line] = lines(log)
    assert (line["level"], line["error"]) == ("error", "KeyError")
    assert line["stack"][-1].endswith(" fail")
    assert "ada@" not in log


def as_a_command(statement):
    return run(f"from cli import main, running\nmain.app = lambda **_: {statement}\nmain.main()")


@pytest.mark.parametrize(
    "statement",
    ["fail()", "running.until_stopped(fail_in_a_group())"],
    ids=["as it starts", "as it runs"],
)
def test_an_error_that_stops_a_server_is_logged_without_its_text(statement):
    done = as_a_command(statement)

    [line] = lines(done.stderr)
    assert (done.returncode, line["error"]) == (1, "KeyError")
    assert line["stack"][-1].endswith(" fail")
    assert "ada@" not in done.stderr


def stop_a_server_with(error):
    return as_a_command(f"running.until_stopped(throw({error}))")


def test_an_error_from_a_mail_server_stops_a_server_without_its_text():
    done = stop_a_server_with("smtplib.SMTPRecipientsRefused({'ada@example.org': (550, b'')})")

    [line] = lines(done.stderr)
    assert (done.returncode, line["error"]) == (1, "SMTPRecipientsRefused")
    assert "ada@" not in done.stderr


def test_an_error_from_the_system_is_logged_with_its_code():
    done = stop_a_server_with("OSError(errno.EMFILE, 'ada@example.org')")

    [line] = lines(done.stderr)
    assert (line["error"], line["errno"]) == ("OSError", "EMFILE")
    assert "ada@" not in done.stderr


def test_a_full_disk_that_stops_a_server_is_named():
    done = stop_a_server_with("OSError(errno.ENOSPC, 'ada@example.org')")

    advice = "A file cannot be written: No space left on device. Make room on the disk.\n"
    assert (done.returncode, done.stderr) == (1, advice)


def test_a_callback_that_fails_is_logged_without_its_arguments():
    log = run("asyncio.run(fail_in_a_callback())").stderr

    [line] = lines(log)
    assert (line["message"], line["error"]) == ("Exception in callback fail", "KeyError")
    assert "ada@" not in log


def test_a_message_from_asyncio_that_quotes_nothing_is_logged_whole(capsys):
    logs.configure("info")
    message = "socket.accept() out of system resource"

    logging.getLogger("asyncio").error(message)

    assert [line["message"] for line in lines(capsys.readouterr().err)] == [message]


def test_a_repeated_line_is_written_once_a_minute_and_counted(capsys, monkeypatch):
    now = 0
    monkeypatch.setattr(logs.time, "monotonic", lambda: now)
    logs.configure("info")
    log = logging.getLogger("shortlist.anything")

    for now in (0, 1, 59, 60):
        log.warning("It failed.", extra=logs.fields(cause="one", workflow_id=now))
    log.warning("It failed.", extra=logs.fields(cause="another"))

    written = [(line["cause"], line.get("left_out")) for line in lines(capsys.readouterr().err)]
    assert written == [("one", None), ("one", 2), ("another", None)]


def test_temporals_own_retries_are_one_line(capsys):
    logs.configure("info")

    for tries in range(5, 10):
        logging.getLogger("temporalio.core-sdk_core::retry").warning(f"Retried {tries} times")

    assert [line["message"] for line in lines(capsys.readouterr().err)] == ["Retried 5 times"]
