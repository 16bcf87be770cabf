import pytest
from sqlmodel import SQLModel

from cli import backup, wiring
from shortlist.engine.store.database import Database
from shortlist.hiring.applications import faults


class Operator:
    """Runs the commands on a desk's database, by the desk's clock."""

    def __init__(self, desk, file, monkeypatch):
        self.desk, self.file, self.settings = desk, file, desk.database.settings
        monkeypatch.setattr(wiring, "settings", lambda port=None: self.settings)
        for module in (wiring, backup):
            monkeypatch.setattr(module, "Database", lambda s: Database(s, lambda: desk.now))

    def back_up(self):
        backup.backup(self.file)

    def lose_the_database(self):
        with self.desk.database.write() as tx:
            for table in reversed(SQLModel.metadata.sorted_tables):
                if table.name == "installation":
                    tx.connection().execute(table.update().values(name="fresh", key_check=None))
                else:
                    tx.connection().execute(table.delete())

    def restore(self, **options):
        backup.restore(self.file, yes=True, **options)

    def resume(self):
        self.desk.do(faults.resume, by="Rita Reviewer")


@pytest.fixture
def operator(desk, tmp_path, monkeypatch):
    return Operator(desk, tmp_path / "monday's 100% backup?.db", monkeypatch)
