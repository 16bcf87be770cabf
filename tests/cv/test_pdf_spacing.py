"""Where a PDF's words and lines begin and end, when the file does not say."""

import pytest

from shortlist.cv.formats import parse
from tests.cv.files import drawn_pdf, text_at


def test_a_superscript_stays_in_its_word():
    raised = "BT /F1 10 Tf 50 400 Td (Won 1) Tj ET" + text_at("st", 79, 405, size=6)
    assert parse(drawn_pdf(raised + text_at("prize", 87))).lines == ("Won 1st prize",)


@pytest.mark.parametrize("rise", [4, -2])
def test_a_line_goes_on_after_a_superscript_or_a_subscript(rise):
    def line(rest):
        shifted = f"/F1 7 Tf 29 {rise} Td (st) Tj /F1 10 Tf 5.5 {-rise} Td ({rest}) Tj"
        return parse(drawn_pdf(f"BT /F1 10 Tf 50 400 Td (Won 1) Tj {shifted} ET")).lines

    assert line(" of 200 teams") == ("Won 1st of 200 teams",)
    assert line(", then second") == ("Won 1st, then second",)


def letter_by_letter(words, spacing):
    """As Chromium draws spaced text: each letter on its own. Courier is 0.6 em wide."""
    step = 10 * (0.6 + spacing)
    drawn = [text_at(letter, 30 + step * at) for at, letter in enumerate(words) if letter != " "]
    return drawn_pdf("".join(drawn), font="/BaseFont /Courier")


@pytest.mark.parametrize("spacing", [0, 0.12, 0.2, 0.3, 0.4])
@pytest.mark.parametrize(
    "line", ["JANE MARIE DOE", "jane@example.org | 07700 900123", "I am a lead in C and R", "2019"]
)
def test_letter_spaced_text_is_read_as_words(line, spacing):
    assert parse(letter_by_letter(line, spacing)).lines == (line,)


@pytest.mark.parametrize("line", ["Grades A A B B", "C R D", "is a C or R to me"])
def test_words_of_one_letter_stay_apart_in_a_file_that_holds_no_spaces(line):
    words = " -330 ".join(f"({word})" for word in line.split())
    assert parse(drawn_pdf(f"BT /F1 10 Tf 50 400 Td [{words}] TJ ET")).lines == (line,)


def test_a_line_whose_first_word_is_hidden_does_not_join_the_line_above():
    second = text_at("Secret", y=385, state="1 g") + text_at("Senior Engineer", 82, 385)
    reading = parse(drawn_pdf(text_at("Built many services.") + second))
    assert (reading.lines, reading.hidden) == (
        ("Built many services.", "Senior Engineer"),
        "Secret",
    )


def test_spaced_lines_whose_spaces_fall_one_below_the_other_are_not_cut_into_columns():
    lines = ("JANE DOE", "LEAD DEV")
    drawn = [
        text_at(letter, 30 + 9 * at, 400 - 20 * row)
        for row, line in enumerate(lines)
        for at, letter in enumerate(line)
        if letter != " "
    ]
    assert parse(drawn_pdf("".join(drawn), font="/BaseFont /Courier")).lines == lines


@pytest.mark.parametrize(("room", "line"), [(1, "industry experience"), (0, "industryexperience")])
def test_a_narrow_space_that_is_drawn_on_its_own_parts_two_words(room, line):
    # As wkhtmltopdf draws text: each letter and each space by itself, at a rounded place.
    drawn, x = "", 30
    for letter in "industry experience":
        drawn += text_at(letter, x)
        x += room if letter == " " else 6
    assert parse(drawn_pdf(drawn, font="/BaseFont /Courier")).lines == (line,)
