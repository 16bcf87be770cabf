"""Finding a person by a name or an address, however either was typed."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from shortlist import migrations
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.engine.text import fold
from shortlist.hiring.privacy import erasure
from shortlist.hiring.reports import records
from shortlist.hiring.review import listing
from tests.upgrades.record import RECORDED

pytestmark = pytest.mark.both_engines

FOUND_BY = {
    "Łukasz Żak": ["Lukasz", "łukasz zak"],
    "Işıl Yılmaz": ["Yilmaz", "ISIL YILMAZ"],
    "Seán O’Brien": ["obrien", "O'Brien", "o´brien", "o brien"],
    "Ada Okafor": ["Okafor, Ada", "okafor,ada", "A. Okafor"],
    "Søren Smith-Jones": ["soren", "smith jones", "Smith-Jones", "smithjones"],
    "ليلى حداد": ["حداد", "حداد، ليلى"],
    "李明": ["李", "李明"],
    "Oliver Иванов": ["иванов"],
}


def assert_each_is_found_alone(database):
    with database.read() as tx:
        for name, searches in FOUND_BY.items():
            for typed in searches:
                assert [one.name for one in listing.search(tx, typed)] == [name], typed


def test_a_name_is_found_without_its_special_letters_or_punctuation_and_in_its_own_script(desk):
    for name in FOUND_BY:
        desk.apply(name=name, settle=False)

    assert_each_is_found_alone(desk.database)
    assert desk.ask(listing.search, ", '") == []


def test_an_address_is_found_and_erased_with_either_apostrophe(desk):
    id = desk.apply(email="o’brien@example.org", settle=False)

    for typed in ("O’Brien@example.org", "o'brien@example.org"):
        assert [one.id for one in desk.ask(listing.search, typed)] == [id]
        assert [one.id for one in desk.ask(records.applications_under, typed)] == [id]
    assert desk.do(erasure.erase_address, "o’brien@example.org", by="Rita").rows["thread"] == 1


@pytest.mark.sqlite
def test_people_whom_the_first_release_stored_are_found_in_the_same_ways(tmp_path):
    addresses = ["o’hara@example.org", "d’arcy@example.org", "d'arcy@example.org"]
    with closing(sqlite3.connect(tmp_path / "shortlist.db")) as file, file:
        dump = (RECORDED / "0.1.0" / "database.sql.gz").read_bytes()
        file.executescript(gzip.decompress(dump).decode())
        ids = [id for (id,) in file.execute("SELECT id FROM thread WHERE role = 'developer'")]
        for name, id in zip(FOUND_BY, ids[: len(FOUND_BY)], strict=True):
            named = "UPDATE thread SET name = ?, name_key = ? WHERE id = ?"
            file.execute(named, (name, fold(name), id))
        for address, id in zip(addresses, ids, strict=False):
            file.execute(
                "UPDATE thread SET email = ?1, email_key = ?1 WHERE id = ?2", (address, id)
            )

    with closing(Database(Settings(data_dir=tmp_path, database_url=None))) as database:
        migrations.migrate(database)

        assert_each_is_found_alone(database)
        with database.read() as tx:
            assert [one.id for one in listing.search(tx, "o’hara@")] == [ids[0]]
            assert len(listing.search(tx, "arcy@")) == 2
