"""The work for one row of a sheet does not grow with the role."""

import pytest
from sqlalchemy import event
from typer.testing import CliRunner

from cli.main import app
from shortlist.engine.store.sqlite import SqliteTx
from tests.support import people


@pytest.mark.sqlite
def test_a_row_takes_sqlite_about_as_many_steps_in_a_large_role_as_in_a_small_one(desk, tmp_path):
    steps = []

    def count_steps(tx, transaction, connection):
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)

    def steps_to_import(numbers):
        lines = [f"Ada {n},ada{n}@example.org,{n}.txt" for n in numbers]
        (sheet := tmp_path / "people.csv").write_text("\n".join(["name,email,cv", *lines]))
        for n in numbers:
            (tmp_path / f"{n}.txt").write_bytes(people.cv(15) + b"\n%d" % n)
        steps.clear()
        env = {"SHORTLIST_DATA_DIR": str(desk.database.settings.folder)}
        said = CliRunner().invoke(app, ["import", "developer", str(sheet)], env=env).output
        assert f"Imported {len(numbers)} applications" in said
        return len(steps)

    event.listen(SqliteTx, "after_begin", count_steps)
    try:
        small, _, large = map(steps_to_import, (range(10), range(10, 150), range(150, 160)))
    finally:
        event.remove(SqliteTx, "after_begin", count_steps)

    assert 0 < large < 1.3 * small
