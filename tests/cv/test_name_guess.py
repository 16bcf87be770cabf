import pytest

from shortlist.cv.masking.name_guess import likely_name


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (["Jane Doe", "Senior Python Developer"], "Jane Doe"),
        (["Senior Python Developer", "Jane Doe", "Skills"], "Jane Doe"),
        (["Curriculum Vitae", "Name: Jane Doe"], "Jane Doe"),
        (["Jane Doe | Engineer | 07700 900123"], "Jane Doe"),
        (["Head Chef", "Jane Doe", "jane@example.org"], "Jane Doe"),
        (["王伟", "Engineer"], "王伟"),
        (["Python Developer", "Experience", "Built 12 services"], None),
        ([], None),
    ],
)
def test_the_name_is_found_among_titles_and_headings(lines, name):
    assert likely_name(lines) == name
