"""Every file that holds data is its owner's alone, whoever made the folder."""

import os
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from shortlist import migrations
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list
from shortlist.engine.store.database import Database
from tests.support import people
from tests.support.site import clean_environment


@pytest.fixture(autouse=True)
def a_generous_umask():
    usual = os.umask(0)
    yield
    os.umask(usual)


def modes(folder):
    return {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}


def test_a_command_makes_only_private_files_in_a_folder_that_exists(tmp_path):
    command = [sys.executable, "-m", "cli", "reviewer", "add", *people.REVIEWER]
    environment = clean_environment() | {"SHORTLIST_DATA_DIR": str(tmp_path)}
    subprocess.check_output(command, env=environment, cwd=tmp_path)

    assert "shortlist.db" in modes(tmp_path) and set(modes(tmp_path).values()) == {0o600}


def test_our_files_that_are_there_already_become_private_and_no_others(tmp_path):
    ours = ["shortlist.db", "shortlist.db-wal", "temporal.db", "temporal.db-shm", "temporal.log"]
    ours += ["secret_key", "erased.txt", "replaced-20270101-090000.db", "own-list.txt"]
    for name in [*ours, "notes.txt"]:
        (tmp_path / name).touch()

    assert Settings(data_dir=tmp_path, erasure_list=tmp_path / "own-list.txt").folder

    assert modes(tmp_path) == dict.fromkeys(ours, 0o600) | {"notes.txt": 0o666}


@pytest.mark.parametrize("is_there", [False, True])
def test_a_database_and_an_erasure_list_outside_the_data_folder_are_private(tmp_path, is_there):
    (other := tmp_path / "other").mkdir()
    if is_there:
        (other / "hiring.db").touch(), (other / "list").touch()
    url = f"sqlite:///{other}/hiring.db"
    settings = Settings(data_dir=tmp_path / "data", database_url=url, erasure_list=other / "list")

    with closing(Database(settings)) as database:
        migrations.migrate(database)
        erasure_list.append(settings, ["applicant/developer/1"])
        names = ["hiring.db", "hiring.db-wal", "hiring.db-shm", "list"]
        assert modes(other) == dict.fromkeys(names, 0o600)
