import json
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import typer
from typer.testing import CliRunner

from cli.read import read
from shortlist.cv.reader import MAX_CHILDREN, Reader
from shortlist.cv.reading import MAX_BYTES, MAX_MEMORY_BYTES, MEGABYTE, Problem
from tests.cv.files import column, drawn_pdf, pdf, text_at

CV = pdf(["Built billing services"])
LINES = ("Built billing services",)


@pytest.fixture
def children():
    """Lists the reading processes that were started during the test."""
    earlier = psutil.Process().children()

    def started():
        new = [child for child in psutil.Process().children() if child not in earlier]
        return [child for child in new if "shortlist.cv.formats.child" in child.cmdline()]

    return started


def wait_until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_many_threads_each_get_their_own_cv_from_a_few_children_that_end_on_close(children):
    with Reader() as reader, ThreadPoolExecutor(8) as threads:
        assert children() == []
        readings = list(threads.map(reader.read, [pdf([f"Applicant {n}"]) for n in range(40)]))
        started = children()
    assert [reading.text for reading in readings] == [f"Applicant {n}" for n in range(40)]
    assert 1 <= len(started) <= MAX_CHILDREN
    assert all(map(has_ended, started))


def test_a_file_past_the_size_limit_is_refused_before_any_parser_starts(children):
    with Reader() as reader:
        assert reader.read(bytes(MAX_BYTES + 1)).problem is Problem.TOO_LARGE
        assert children() == []


def test_an_empty_file_is_called_empty():
    with Reader() as reader:
        assert reader.read(b"").problem is Problem.EMPTY


def test_a_child_killed_from_outside_is_replaced_and_no_cv_is_blamed(children):
    with Reader() as reader:
        reader.read(CV)
        children()[0].kill()
        assert reader.read(CV).lines == LINES


def test_a_parser_that_hangs_is_ended_and_the_next_cv_is_read(children):
    with Reader(time_limit=2) as reader:
        reader.read(CV)
        [child] = children()
        child.suspend()
        assert reader.read(CV).problem is Problem.TOO_COMPLEX
        assert has_ended(child)
        assert reader.read(CV).lines == LINES


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory limit")
def test_a_pdf_that_inflates_past_the_memory_limit_is_refused_and_the_next_cv_is_read():
    packer = zlib.compressobj(wbits=-15)
    # After a full flush a block stands alone, so one megabyte can be repeated at no cost.
    block = packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    packed = b"x\x9c" + block * (MAX_MEMORY_BYTES // MEGABYTE + 1)
    head = f"<< /Subtype /Form /BBox [0 0 9 9] /Filter /FlateDecode /Length {len(packed)} >>"
    form = head.encode() + b"stream\n" + packed + b"\nendstream"
    with Reader() as reader:
        bomb = drawn_pdf("/X Do", resources="/XObject << /X 4 0 R >>", objects=[form])
        assert reader.read(bomb).problem is Problem.TOO_COMPLEX
        assert reader.read(CV).lines == LINES


def test_ctrl_c_does_not_disturb_a_child(children):
    with Reader() as reader:
        reader.read(CV)
        [child] = children()
        child.send_signal(signal.SIGINT)
        assert reader.read(CV).lines == LINES
        assert children() == [child]


def test_a_child_is_given_no_secrets(children, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    with Reader() as reader:
        reader.read(CV)
        assert "ANTHROPIC_API_KEY" not in children()[0].environ()


def test_a_child_ends_by_itself_when_its_parent_is_killed():
    script = (
        "from shortlist.cv.reader import Reader\n"
        "reader = Reader(); print(reader.read(b'Hello').text, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"Hello\n"
        [child] = psutil.Process(parent.pid).children()
        parent.kill()
    wait_until(lambda: has_ended(child))


def shortlist_read(tmp_path, data, *options):
    app = typer.Typer()
    app.command()(read)
    (tmp_path / "cv").write_bytes(data)
    result = CliRunner().invoke(app, [str(tmp_path / "cv"), *options])
    assert result.exit_code == 0
    return result.stdout


def test_the_read_command_prints_visible_and_hidden_text_apart(tmp_path):
    data = drawn_pdf(column(["Jane Doe", "[bold]Go[/bold]"]) + text_at("Rust", state="1 g"))
    assert json.loads(shortlist_read(tmp_path, data, "--json")) == {
        "readable": True,
        "text": "Jane Doe\n[bold]Go[/bold]",
        "hidden": "Rust",
        "problem": None,
        "problem_code": None,
    }
    printed = shortlist_read(tmp_path, data).splitlines()
    assert (printed[:2], printed[-1]) == (["[1] Jane Doe", "[2] [bold]Go[/bold]"], "Rust")


def test_the_read_command_names_the_cause_and_still_succeeds(tmp_path):
    printed = json.loads(shortlist_read(tmp_path, b"a" * (MAX_BYTES + 9), "--json"))
    assert (printed["readable"], printed["problem"]) == (False, "The file is larger than 10 MB.")
