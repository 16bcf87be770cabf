from string import ascii_uppercase

import pytest

from shortlist.engine.errors import Invalid
from tests.hiring.intake.test_other_sheets import read, xlsx


def test_a_wide_workbook_is_refused_for_its_columns():
    wide = "".join(f'<c r="{a}{b}2"><v>1</v></c>' for a in "ABCDEFGHIJ" for b in ascii_uppercase)
    long = "".join(f'<row r="{n}"><c r="A{n}"><v>1</v></c></row>' for n in range(3, 4001))
    with pytest.raises(Invalid, match=r"4,000 rows and 286 columns.*Delete the columns"):
        read(xlsx(["name", "email"], more=f'<row r="2">{wide}</row>{long}'))


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#SPILL!"])
def test_an_error_in_a_cell_is_refused_as_it_is_in_a_csv(error):
    text = '<c r="{}2" t="inlineStr"><is><t>{}</t></is></c>'.format
    cells = text("A", "Ada") + text("B", "ada@example.org")
    row = f'<row r="2">{cells}<c r="C2" s="0" t="e"><f>1/0</f><v>{error}</v></c></row>'
    with pytest.raises(Invalid, match="Row 2") as workbook:
        read(xlsx(["name", "email", "salary"], more=row))
    with pytest.raises(Invalid) as csv:
        read(f"name,email,salary\nAda,ada@example.org,{error}".encode())
    assert workbook.value.fields == csv.value.fields


def test_an_empty_name_is_refused_in_plain_words():
    with pytest.raises(Invalid) as refused:
        read(b"name,email\n ,ada@example.org")
    assert refused.value.fields == {"Row 2, name": "This is missing. Add it."}
