import pytest

from shortlist.cv.reader import Reader
from shortlist.engine.errors import Invalid
from shortlist.seeking.profile.profile import cv_file, resolve
from shortlist.seeking.profile.search_file import example, from_fields, from_toml

CV = b"Ada Okafor\nada@example.org\n\nBuilt payment services in Python.\n"


def changed(old, new):
    assert old in example()
    return from_toml(example().replace(old, new, 1).encode())


@pytest.fixture(scope="module")
def reader():
    with Reader() as started:
        yield started


def test_the_example_opens_and_can_be_stored():
    search = from_toml(example().encode())
    assert (search.wants.pay_at_least, search.timing.approval_lasts) == (55000, "3d")
    assert [type(answer) for answer in search.answers.values()] == [bool, int, int]
    assert from_fields(search.model_dump(mode="json")) == search


def test_only_the_person_is_needed():
    search = from_fields({"person": {"name": "Ada", "email": "a@example.org", "cv": "cv.md"}})
    assert (search.sources, search.wants.titles, search.limits.propose_from) == ([], [], 60)


def test_plain_ways_of_writing_are_understood():
    assert changed('["remote", "hybrid"]', '"On-site"').wants.workplace == ["onsite"]
    assert changed('"07:00"', "07:30:00").timing.sweep_at == "07:30"
    assert changed('"GBP"', '"gbp"').wants.currency == "GBP"
    assert changed("https://jobs", "jobs").sources[0].url == "https://jobs.lever.co/example"


@pytest.mark.parametrize(
    ("old", "new", "field", "says"),
    [
        ("not_titles", "not_title", "wants.not_title", "Did you mean 'not_titles'?"),
        ("not_companies = []", 'timezone = "UTC"', "wants.timezone", "belongs in timing"),
        ('"GBP"', '"pounds"', "wants.currency", "three letters"),
        ("55000", "55.000", "wants.pay_at_least", "plain digits"),
        ("55000", '"plenty"', "wants.pay_at_least", "plain digits"),
        ('["manager"]', '["-"]', "wants.not_titles[1]", "one word"),
        ("years = 5", "years = 2026-01-01", "answers.years", "in quotes"),
        ("Europe/London", "London", "timing.timezone", "tz database"),
        ("jobs.lever.co", "linkedin.com", "sources[1].url", "LinkedIn"),
        ('# kind = "shortlist"', 'kind = "taleo"', "sources[1].kind", "greenhouse"),
        ("[person]", "[person", "file", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_fix(old, new, field, says):
    with pytest.raises(Invalid) as raised:
        changed(old, new)
    assert list(raised.value.fields) == [field]
    assert says in raised.value.fields[field]


def test_the_profile_has_the_lines_and_the_same_lines_masked(tmp_path, reader):
    (tmp_path / "cv.pdf").write_bytes(CV)
    search = from_toml(example().encode())
    profile = resolve(search, cv_file(search, tmp_path), reader)
    assert profile.lines[0] == "Ada Okafor"
    assert profile.masked == ["[name]", "[email]", "Built payment services in Python."]


def test_new_wants_are_a_new_profile_with_the_same_cv(reader):
    first = resolve(from_toml(example().encode()), CV, reader)
    second = resolve(changed("55000", "60000"), CV, reader)
    assert first.version != second.version and first.cv_version == second.cv_version
    assert resolve(changed("07:00", "08:00"), CV, reader).version == first.version


def test_a_cv_that_cannot_be_read_stops_the_start_with_its_cause(tmp_path, reader):
    search = from_toml(example().encode())
    with pytest.raises(Invalid, match="No such file"):
        cv_file(search, tmp_path)
    with pytest.raises(Invalid, match="damaged"):
        resolve(search, b"%PDF-1.7\nbroken", reader)
