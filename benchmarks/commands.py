"""The measurements of `shortlist`'s commands."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import psutil
from typer.testing import CliRunner

from benchmarks.copies import copy_application
from benchmarks.figure import Figure
from benchmarks.rig import PATIENCE, rig
from cli.main import app
from tests.support import people
from tests.support.desk import Desk
from tests.support.ports import reserved_port
from tests.support.site import clean_environment
from tests.support.waiting import until


def start(_: Sequence[bytes]) -> Iterator[Figure]:
    ours, typers = _medians(20, [("-m", "cli", "--help"), ("-c", "import typer")])
    detail = f"{ours:.0f} against {typers:.0f} ms"
    yield Figure("`shortlist --help`, against loading typer", ours / typers, 2, detail)


def commands(_: Sequence[bytes]) -> Iterator[Figure]:
    """150 people wait, and Temporal is up. `find` and `status` ask it, and so load its client."""
    with rig() as one:
        one.score_everyone(3)
        site = one.site
        site.at(site.apply(email="sought@example.org"), "review")
        copied = site.at(site.apply(), "review")["id"]
        site.kill_worker()
        with site.database.write() as tx:
            copy_application(tx, copied, 148)
        typed = ["queue"], ["find", "sought@example.org"], ["status"]
        programs = [
            ("-c", "import sqlmodel, typer"),
            ("-c", "import sqlmodel, typer, temporalio.client"),
            *(("-m", "cli", *words) for words in typed),
        ]
        floor, with_client, *ours = _medians(7, programs, site.environment)
    for (name, *_rest), taken in zip(typed, ours, strict=True):
        detail = f"{taken:.0f} against {floor:.0f} ms, and {with_client:.0f} with Temporal's client"
        yield Figure(f"`{name}`, against loading sqlmodel and typer", taken / floor, 1.8, detail)


def serve(_: Sequence[bytes]) -> Iterator[Figure]:
    """A new installation with no model and no mail, 20 seconds after it has shown one page."""
    with TemporaryDirectory() as folder:
        port, log = reserved_port(), Path(folder) / "log"
        command = [sys.executable, "-m", "cli", "serve", "--port", str(port)]
        environment = clean_environment() | {"SHORTLIST_DATA_DIR": folder}
        with log.open("w") as out:
            server = psutil.Popen(command, env=environment, stdout=out, stderr=out)
        try:
            until(lambda: "worker is running" in log.read_text(), PATIENCE)
            page = f"http://127.0.0.1:{port}/app"
            httpx2.get(page, follow_redirects=True, trust_env=False).raise_for_status()
            time.sleep(20)
            own = server.memory_info().rss / 1e6
            rest = sum(one.memory_info().rss for one in server.children(recursive=True)) / 1e6
        finally:
            server.terminate()
            server.wait()
    detail = f"resident: Shortlist {own:.0f}, Temporal {rest:.0f}"
    yield Figure("An idle `serve` with its Temporal, MB", own + rest, 384, detail)


def sheet(_: Sequence[bytes]) -> Iterator[Figure]:
    """`shortlist import`, in this process so that neither size pays for a start. No worker runs."""

    def seconds_each(count: int) -> float:
        with TemporaryDirectory() as name, closing(Desk(folder := Path(name))) as desk:
            rows = [f"Ada {n},ada{n}@example.org,{n}.txt" for n in range(count)]
            (folder / "people.csv").write_text("\n".join(["name,email,cv", *rows]))
            for n in range(count):
                (folder / f"{n}.txt").write_bytes(people.cv(15) + b"\n%d" % n)
            arguments = ["import", "developer", str(folder / "people.csv")]
            env = {"SHORTLIST_DATA_DIR": str(desk.database.settings.folder)}
            began = time.monotonic()
            said = CliRunner().invoke(app, arguments, env=env).output
            assert f"Imported {count} applications" in said, said
            return (time.monotonic() - began) / count

    _, few, many = map(seconds_each, (10, 500, 5000))
    detail = f"{many * 5000:.1f} s against {few * 500:.1f} s"
    yield Figure("Importing 5,000 rows against 500: time for each", many / few, 1.2, detail)


def _medians(
    rounds: int, programs: Sequence[Sequence[str]], environment: Mapping[str, str] | None = None
) -> list[float]:
    """Milliseconds for a new Python process of each kind. The kinds take turns."""

    def milliseconds(arguments: Sequence[str]) -> float:
        began = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return 1000 * (time.perf_counter() - began)

    taken = [list(map(milliseconds, programs)) for _ in range(rounds)]
    return [statistics.median(one) for one in zip(*taken, strict=True)]
