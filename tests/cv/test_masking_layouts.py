"""Details that a layout has spread over several lines. Here " // " parts one line from the next."""

import pytest

from shortlist.cv.masking import mask

TOP = ["Jane Doe", "Engineer", "Summary", "Builds services"]


def masked(text):
    lines = mask([*TOP, *text.split(" // ")], name="Jane Doe", email="jd.private@example.com")
    return " // ".join(lines[len(TOP) :])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sex: F | Nationality: // Nigerian | Phone: 07700 900123",
            "Sex: [masked] | Nationality: [masked] // [masked] | Phone: [phone]",
        ),
        (
            "Sex: F | Place of birth: Port // Harcourt | Age: 34",
            "Sex: [masked] | Place of birth: [masked] // [masked] | Age: [masked]",
        ),
        ("Nationality: British and // Nigerian // Go", "Nationality: [masked] // [masked] // Go"),
        ("Date of birth: 12 // September 1990 // Go", "Date of birth: [masked] // [masked] // Go"),
        ("Born: September 12, // 1990", "Born: [masked] // [masked]"),
        ("Marital // status: Separated", "Marital status: [masked] // [masked]"),
        ("Address: Rose Cottage, // Snoring (Home)", "Address: [address] // [address]"),
        ("Phone: +44 (0) 7700 // 900 123 // Go", "Phone: [phone] // [phone] // Go"),
        ("(512) 555- // 0100", "[phone] // [phone]"),
        ("jane.doe.developer19 // 90@example.org", "[email] // [email]"),
        ("kestrel@exam // ple.org | Go", "[email] // [email] | Go"),
        ("kestrel@example.co // .uk", "[email] // [email]"),
        ("kestrel // @example.org", "[email] // [email]"),
        ("jd.priv // ate@examp // le.com", "[email] // [email] // [email]"),
        ("https://www.linkedin.c // om/in/kestrel- // 81a", "[link] // [link] // [link]"),
        ("linkedin.com/in/ // kestrel", "[link] // [link]"),
        ("linkedin.com/in/kes // trel-81a2b3", "[link] // [link]"),
    ],
)
def test_a_detail_that_wraps_is_masked_on_each_of_its_lines(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "detail",
    [
        "Nationality: British",
        "Date of birth: 12 May 1990",
        "Born: 1990",
        "Religion: -",
        "Phone: 07700 900123",
        "Phone: +65 9123 4567",
        "kestrel@example.org",
        "https://github.com/kestrel",
        "https://kestrel.dev/",
    ],
)
@pytest.mark.parametrize(
    "line", ["Python", "go", "node.js", "ci/cd", "2019", "2019-2021", "May 2019", "Go | Rust"]
)
def test_the_line_below_a_whole_detail_is_left_whole(detail, line):
    assert masked(f"{detail} // {line}").endswith(f" // {line}")


@pytest.mark.parametrize("line", ["Skills: Go", "Work experience", "Engineer at Acme"])
def test_the_line_below_a_label_that_was_left_blank_is_left_whole(line):
    assert masked(f"Sex: F | Nationality: // {line}").endswith(f" // {line}")


DETAILS = {"Date of birth": "12 March 1990", "Nationality": "Nigerian", "Gender": "Female"}


@pytest.mark.parametrize("other", ["Driving licence", "Security clearance"])
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("by_turns", [False, True])
def test_a_label_that_is_not_personal_keeps_its_value_and_shifts_no_other(other, place, by_turns):
    def table(details):
        rows = list(details.items())
        rows.insert(place, (other, "Full"))
        groups = rows if by_turns else zip(*rows, strict=True)
        return " // ".join([*(cell for group in groups for cell in group), "Built things"])

    assert masked(table(DETAILS)) == table(dict.fromkeys(DETAILS, "[masked]"))


def test_a_date_further_down_is_not_taken_for_the_value_of_a_label():
    assert masked("Born // Lagos // Acme // June 2019") == "Born // [masked] // Acme // June 2019"


def test_a_heading_just_above_a_label_does_not_shift_its_value():
    assert masked("Availability // Age // 34 // Go") == "Availability // Age // [masked] // Go"


@pytest.mark.parametrize(
    "text",
    [
        "Built a classifier for gender: // 95% accurate",
        "Dragon Age: // Inquisition",
        "Acme 01/2019 - // 2021",
        "Acme (2019-2021) // 12",
    ],
)
def test_work_that_wraps_is_left_whole(text):
    assert masked(text) == text
