import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cli import main
from cli.seek import main as seek


def said(*arguments):
    env = {"SHORTLIST_DATA_DIR": "unused"}
    return CliRunner().invoke(main.app, arguments, prog_name="shortlist", env=env).output


@pytest.mark.parametrize(("before", "menu"), [((), main), (("seek",), seek)])
def test_every_listed_command_is_there(before, menu):
    listing = said(*before, "--help")
    for name in (name for section in menu.COMMANDS.values() for name in section):
        assert f"\n  {name} " in listing
        assert f"Usage: shortlist {' '.join([*before, name])} " in said(*before, name, "--help")


def test_a_slip_gets_a_suggestion():
    assert "Did you mean 'queue'" in said("qeue")


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], ["pydantic", "rich", "sqlalchemy"]),
        (["seek", "--help"], ["rich", "sqlalchemy"]),
        (["read", "cv.txt"], ["sqlalchemy", "temporalio"]),
        (["queue"], ["anthropic", "cryptography", "fastapi", "shortlist.cv.masking", "temporalio"]),
        (["find", "ada"], ["anthropic", "cryptography", "fastapi", "shortlist.cv.masking"]),
    ],
)
def test_a_command_loads_only_what_it_uses(desk, tmp_path, arguments, unused):
    (tmp_path / "cv.txt").write_text("Ada Okafor")
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import cli.__main__"
    ran = subprocess.run(
        [sys.executable, "-c", report, *arguments],
        cwd=tmp_path,
        env={"PYTHONPATH": ":".join(sys.path), "SHORTLIST_DATA_DIR": desk.database.settings.folder},
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(ran.stdout.splitlines()[-1].split())
    assert loaded.intersection(["typer", *unused]) == {"typer"}
