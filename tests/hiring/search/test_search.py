"""Finding people by the words of a CV or a note."""

import pytest
from sqlmodel import text

from shortlist import backups
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid
from shortlist.hiring.intake import amendments
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, searching
from shortlist.hiring.search import index
from shortlist.hiring.search.tables import INDEX
from tests.hiring.team.conftest import Colleague
from tests.support import people
from tests.support.disk import bytes_on_disk

pytestmark = pytest.mark.both_engines


def cv(*lines):
    return Upload("cv.txt", people.cv(people.REVIEW, *lines))


def found(desk, typed, limit=50):
    hits = desk.ask(searching.search, typed, limit)
    return [(one.id, one.match and one.match.line) for one in hits]


def test_a_short_word_finds_the_cv_that_has_it_and_not_every_name_with_its_letter(desk):
    ada = desk.apply(name="Ada Wu", cv=cv("C++, C# and R", "Go"))
    for name in ("Carl Crane", "Rita Gordon"):
        desk.apply(name=name, email=f"{name[:4]}@example.org")

    for typed in ("c++", "c#", "R", "go"):
        assert [id for id, _ in found(desk, typed)] == [ada], typed
    assert found(desk, "wu") == found(desk, "ada w") == found(desk, "wu a") == [(ada, None)]


def test_a_cv_comes_before_a_name_that_only_has_the_word_inside_it(desk):
    knows, inside = desk.apply(cv=cv("Rust")), desk.apply(name="Eva Crustin")

    assert [id for id, _ in found(desk, "rust")] == [knows, inside]


def test_every_word_counts_and_a_search_that_is_too_long_is_refused(desk):
    words = [f"word{n}" for n in range(14)]
    whole, _ = desk.apply(cv=cv(*words)), desk.apply(cv=cv(*words[:13]))

    assert [id for id, _ in found(desk, " ".join(words))] == [whole]
    with pytest.raises(Invalid, match="500 characters"):
        found(desk, "a " * 251)


def test_words_are_found_as_people_type_them_with_the_line_that_has_most(desk):
    lines = "Ran PostgreSQL.", "Tuned PostgreSQL/Redis in Łódź", "C++17, Node.js", "曾在北京工作"
    ada = desk.apply(cv=cv(*lines, "Referee: ben@example.org"))
    ben = desk.apply(name="Ben Redis", email="ben@example.org", cv=cv("C# and JavaScript, Redis"))

    assert found(desk, "postgresql") == found(desk, "Postgres*") == [(ada, lines[0])]
    assert found(desk, '"redis", POSTGRESQL') == found(desk, "lodz") == [(ada, lines[1])]
    assert found(desk, "c++") == found(desk, "node.js") == [(ada, lines[2])]
    assert found(desk, "北京") == [(ada, lines[3])]
    assert found(desk, "C#") == [(ben, "C# and JavaScript, Redis")]
    assert found(desk, "redis") == [(ben, None), (ada, lines[1])]
    assert found(desk, "ben@example.org") == found(desk, ben) == [(ben, None)]
    for typed in ("java", "postgresql javascript", "*", "NEAR(x y)", "x' | !y:*", '"', "z" * 500):
        assert found(desk, typed) == [], typed


def test_notes_are_found_and_a_replaced_cv_is_not(desk, monkeypatch):
    monkeypatch.setattr(index, "_AT_ONCE", 2)
    ada, ben = desk.apply(cv=cv("Kayaks")), desk.apply()
    desk.decide(ben, "invite", note="Calm.\nBuilds canoes.")
    for number in range(3):
        desk.do(interventions.add_note, ada, f"Owns {number} canoes.", by="Sam")
    assert found(desk, "canoes") == [(ada, "Owns 2 canoes."), (ben, "Builds canoes.")]
    assert found(desk, "canoes", limit=1) == [(ada, "Owns 2 canoes.")]

    desk.do(amendments.amend, ada, cv=cv("Dinghies"), by="Sam")
    desk.settle()
    assert (found(desk, "kayaks"), found(desk, "dinghies")) == ([], [(ada, "Dinghies")])


def test_the_page_marks_the_words_in_the_line_and_the_api_gives_it(desk):
    desk.apply(cv=cv("word " * 80 + "Wrote <(PostgreSQL)> tools" + " word" * 80))
    kim = Colleague(desk, "Kim", "interviewer", "developer")

    page = kim.open("/app/search").press("Search", q="postgresql")
    assert "Wrote &lt;(<mark>PostgreSQL</mark>)&gt; tools" in page.html
    assert "CV: … " in page.text and page.text.count("word ") < 60
    (item,) = kim.send("GET", "/api/v1/applications?q=postgresql").json()["items"]
    assert (item["match"]["source"], item["match"]["number"]) == ("cv", 8)


def test_a_backup_brings_its_own_index(desk, tmp_path):
    ada = desk.apply(cv=cv("Kayaks"))
    backups.take(desk.database, tmp_path / "backup")
    desk.apply(cv=cv("Kayaks and dinghies"))

    backup = backups.opened(desk.database.settings, tmp_path / "backup")
    with backup as (copy, _), copy.read() as source, desk.database.write() as target:
        backups.replace_rows(source.connection(), target.connection())

    assert (found(desk, "kayaks"), found(desk, "dinghies")) == ([(ada, "Kayaks")], [])


def index_bytes(desk):
    if desk.database.is_sqlite:
        assert desk.database.empty_journal()
        return bytes_on_disk(desk.database.settings.folder.glob("shortlist.db*"))
    with desk.database.engine.connect() as connection:
        connection.execute(text("CHECKPOINT"))
        return connection.scalar(
            text(f"SELECT pg_read_binary_file(pg_relation_filepath('{INDEX}'))")
        )


def test_an_erased_word_stays_in_the_index_until_it_is_rebuilt(desk):
    ada, ben = desk.apply(cv=cv("Zqkayak")), desk.apply(cv=cv("Dinghies"))
    desk.do(interventions.add_note, ada, "Xqcanoe", by="Sam")
    desk.do(erasure.erase_application, ada, by="Sam")
    assert found(desk, "zqkayak") == found(desk, "xqcanoe") == []
    assert b"qkayak" in index_bytes(desk) and b"qcanoe" in index_bytes(desk)

    assert index.rebuild(desk.database)

    assert b"qkayak" not in index_bytes(desk) and b"qcanoe" not in index_bytes(desk)
    assert found(desk, "dinghies") == [(ben, "Dinghies")]
