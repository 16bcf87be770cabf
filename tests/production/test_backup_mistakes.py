"""Backup and restore in the wrong place, at the wrong time, or with the wrong file or key."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import typer
from sqlmodel import text

from cli import backup, running, wiring
from shortlist.engine import installation, reviewers
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list


def test_a_restore_that_cannot_be_right_changes_nothing(desk, operator, monkeypatch):
    operator.back_up()
    whole, id = operator.file.read_bytes(), desk.apply()
    with pytest.raises(Refused, match="exists already"):
        operator.back_up()
    assert operator.file.stat().st_mode & 0o077 == 0
    assert operator.settings.signing_key.encode() not in whole

    for damaged in (b"", b"name,email\n" * 100, whole[: len(whole) // 2]):
        operator.file.write_bytes(damaged)
        with pytest.raises(Refused, match="damaged"):
            operator.restore()
    operator.file.write_bytes(whole)
    monkeypatch.setattr(typer, "confirm", lambda question: False)
    with pytest.raises(Refused, match="Nothing was changed"):
        backup.restore(operator.file)
    operator.settings = Settings(**operator.settings.model_dump() | {"secret_key": "another"})
    with pytest.raises(Refused, match="another secret key"):
        operator.restore()
    with closing(sqlite3.connect(operator.file, isolation_level=None)) as file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refused, match="newer version of Shortlist"):
        operator.restore()

    assert desk.get(id).stage == "review"


def test_a_backup_from_the_wrong_folder_is_refused_and_leaves_no_list(operator, tmp_path):
    operator.settings = Settings(data_dir=tmp_path / "elsewhere")

    with pytest.raises(Refused, match="nothing to back up"):
        operator.back_up()

    assert not operator.file.exists()
    assert not erasure_list.path(operator.settings).exists()


def test_a_restore_is_refused_while_shortlist_runs(desk, operator, monkeypatch):
    operator.back_up()
    id = desk.apply()
    monkeypatch.setattr(running, "run_worker", lambda database: None)
    monkeypatch.setattr(running, "until_stopped", lambda worker: operator.restore())

    with pytest.raises(Refused, match="Shortlist is running"):
        running.worker()

    assert desk.get(id).stage == "review"


def test_a_move_is_refused_if_mail_has_gone_since_the_backup(desk, operator):
    desk.apply(settle=False)
    operator.back_up()
    desk.settle()

    with pytest.raises(Refused, match="Leave out --move"):
        operator.restore(move=True)


@pytest.mark.parametrize("content", [b"SHORTLIST_SECRET_KEY=hunter2", b"SQLite format 3\0\xff"])
def test_another_file_does_not_pass_for_an_erasure_list(operator, tmp_path, content):
    operator.back_up()
    (other := tmp_path / "other").write_bytes(content)

    with pytest.raises(Refused, match="other is not an erasure list"):
        operator.restore(erased=[other])


def test_a_new_installations_list_does_not_pass_for_the_one_that_was_lost(desk, operator, tmp_path):
    operator.back_up()
    operator.lose_the_database()
    erasure_list.path(operator.settings).unlink()
    desk.do(reviewers.add, "Rita Again", "rita@example.com")
    backup.backup(tmp_path / "of the new one.db")

    with pytest.raises(Refused, match="--erased FILE"):
        operator.restore()


def test_a_backup_that_is_copied_into_place_does_not_run(operator, tmp_path):
    operator.back_up()
    operator.settings = Settings(data_dir=tmp_path / "new", secret_key=operator.settings.secret_key)
    shutil.copy(operator.file, operator.settings.folder / "shortlist.db")

    for command in (wiring.database().__enter__, operator.restore):
        with pytest.raises(Refused, match="is a backup"):
            command()


def test_an_erasure_list_is_read_though_a_crash_cut_it_or_an_editor_saved_it(tmp_path):
    (file := tmp_path / "list").write_text("\ufeffappl\r\napplicant/web-dev/0a1b\r\nbooking/ff\n")

    assert erasure_list.read(file) == {"applicant/web-dev/0a1b", "booking/ff"}


def test_a_backup_whose_key_is_lost_can_be_restored_under_a_new_one(desk, operator):
    id = desk.apply()
    operator.back_up()
    operator.lose_the_database()
    operator.settings = Settings(**operator.settings.model_dump() | {"secret_key": "a new key"})

    with pytest.raises(Refused, match="--new-key"):
        operator.restore()
    operator.restore(new_key=True)

    assert desk.get(id).stage == "review"
    desk.database.settings = operator.settings
    desk.do(installation.check_key)


def test_a_restore_over_a_newer_releases_database_says_how_to_go_back(desk, operator):
    operator.back_up()
    desk.do(lambda tx: tx.exec(text("UPDATE alembic_version SET version_num = '9999'")))

    with pytest.raises(Refused, match=r"newer version.*aside"):
        operator.restore()
