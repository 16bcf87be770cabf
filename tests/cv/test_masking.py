import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from shortlist.cv.masking import mask

NAMES = [
    "Jane Doe",
    "Al Li",
    "Will Page",
    "Ruby Young",
    "May Long",
    "José María García-López",
    "Siobhán O'Brien",
    "Ludwig van der Berg",
    "İpek Yılmaz",
    "Jürgen Weiß",
    "Анна Иванова",
    "Νίκος Παππάς",
    "Nguyễn Thị An",
    "प्रिया शर्मा",
    "نهاد سماحة",
    "山田 太郎",
    "王伟",
    "김민준",
    "Sukarno",
]
WORK = [
    "Will relocate, and will page the on-call engineer when a long job may fail.",
    "Algorithms, Linux and Ruby on Rails at Ernst & Young, May 2019 - 2021",
    "Built an annual analysis in ASP.NET, Node.js and Socket.io for Booking.com",
    "Served 10 000 000 users, +1.000.000 a year, 01.2019 - 03.2021, 2015-2018, 99.999% uptime",
    "BA in Gender Studies, GPA 3.97/4.00; address customer issues; ISO 27001",
    "Led 5 Google Drive migrations at Adatum, Seattle, WA",
    "Single sign-on for pupils of age 11-16 using @Transactional and Python 3.11.7",
    "伟大的项目和山区的田地",
]
people = st.fixed_dictionaries(
    {
        "name": st.sampled_from(NAMES),
        "case": st.sampled_from([str, str.upper, str.lower]),
        "email": st.from_regex(r"[a-z][a-z0-9._+]{0,12}@[a-z]{2,9}\.(com|co\.uk)", fullmatch=True),
        "phone": st.from_regex(
            r"\+[1-9][0-9] [0-9]{3} [0-9]{6}|\([2-9][0-9]{2}\) [0-9]{3}-[0-9]{4}"
            r"|07[0-9]{3} [0-9]{6}"
            r"|[2-9][0-9]{2}\.[0-9]{3}\.[0-9]{4}|\+49 \(0\)30 [0-9]{7}|06( [0-9]{2}){4}",
            fullmatch=True,
        ),
        "link": st.from_regex(
            r"(https://|www\.)?(linkedin\.com/in/[a-z-]{3,9}|github\.com/[a-z]{3,9}|q[a-z]{4}\.dev)",
            fullmatch=True,
        ),
        "address": st.sampled_from(
            [
                "5002 Pine Street, Seattle, WA 98101",
                "Flat 3, 221B Baker St, London NW1 6XE, UK",
                "Hauptstraße 5, 10115 Berlin",
                "12 rue de la Paix, 75002 Paris",
                "Calle Mayor 5, 28013 Madrid",
                "San Francisco, CA",
                "Lagos, Nigeria",
                "Tashkent, Uzbekistan",
                "Charlotte, North Carolina",
                "Bengaluru, Karnataka 560034",
                "1 Infinite Loop, Cupertino, CA 95014",
                "C/ Mayor 5, 3ºB, 28013 Madrid",
                "12 Young Street, Leeds",
                "Berlin",
            ]
        ),
        "born": st.builds(
            lambda day, form: day.strftime(form),
            st.dates().map(
                lambda day: day.replace(day=1 + day.day % 28, year=1950 + day.year % 55)
            ),
            st.sampled_from(
                ["%d/%m/%Y", "%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%d-%b-%Y"]
            ),
        ),
        "age": st.integers(18, 70),
        "sex": st.sampled_from(["Male", "female", "Non-binary", "F"]),
        "nationality": st.sampled_from(["British", "South African", "Indian/Irish", "Türk"]),
        "status": st.sampled_from(["Single", "Married", "divorced"]),
    }
)
LAYOUTS = [
    "{shown}\n{address} | {phone} | {email} | {link}\nDate of birth: {born}\nAge: {age}\n"
    "Sex: {sex}\nNationality: {nationality}\nMarital status: {status}",
    "{shown} - Engineer\n{email}\n{address}\n{phone}\n{link}\nDOB: {born} Gender: {sex}, "
    "Nationality: {nationality} • Marital Status: {status} • Age {age}",
    "Name\n{shown}\nAddress\n{address}\nPhone\n{phone}\nDate of birth\nSex\nNationality\n{born}\n"
    "{sex}\n{nationality}",
    "Name: {shown}\nAddress: {address} Tel: {phone} Email: {email}\nBorn {born}\n"
    "Nationality {nationality}\nReferences say that {name} ships on time. See {link}.",
]


def masked_cv(person, layout):
    heading = layout.format(shown=person["case"](person["name"]), **person).splitlines()
    return mask([*heading, "Experience", *WORK], name=person["name"], email=person["email"])


@seed(4)
@settings(max_examples=100, deadline=None, database=None)
@given(people, people, st.sampled_from(LAYOUTS))
def test_two_cvs_that_differ_only_in_identity_are_masked_alike(one, other, layout):
    assert masked_cv(one, layout) == masked_cv(other, layout)


@pytest.mark.parametrize("name", NAMES)
def test_ordinary_words_dates_and_amounts_are_left_whole(name):
    assert mask(WORK, name=name, email="will@example.com") == WORK


@seed(4)
@settings(deadline=None, database=None)
@given(st.lists(st.text(max_size=80), max_size=8), st.text(max_size=30), st.text(max_size=30))
def test_every_line_keeps_its_number_whatever_the_text_or_the_name(lines, name, email):
    masked = mask([*lines, "1", "2", "3", "4"], name=name, email=email)
    assert len(masked) == len(lines) + 4


@seed(4)
@settings(deadline=None, database=None)
@given(st.text("abcdeéñжя", min_size=1, max_size=6), st.text("xyz", min_size=1, max_size=3))
def test_a_word_that_only_contains_the_name_is_left_whole(name, more):
    lines = [f"{name.title()}{more} and {more}{name} and {name.upper()}{more.upper()}"]
    assert mask(lines, name=f"{name.title()} Quill", email="") == lines


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("Jane Doe", "DOE, Jane", "[name]"),
        ("Jane Doe", "J A N E D O E", "[name]"),
        ("Jane Doe", "Mrs. Jane Q. Doe (she/her)", "[name] ([masked])"),
        ("Jane Doe", "J. Doe and A. Yone, On lasers", "[name] and A. Yone, On lasers"),
        ("Jane Doe", "Jane's team grew. Jane enjoys it.", "[name]'s team grew. [name] enjoys it."),
        ("Jane Doe", "janedoe | janedoe.com | GitHub: jd42", "[link] | [link] | GitHub: [link]"),
        ("Jane Doe", "jane [at] example [dot] com", "[email]"),
        ("Bob Smith", "Robert J. Smith", "[name]"),
        ("jose garcia", "JOSÉ GARCÍA", "[name]"),
        ("Jürgen Müller", "Juergen Mueller", "[name]"),
        ("Will Page", "Will led the page redesign.", "[name] led the page redesign."),
        ("Ruby Chen", "Ruby Chen writes Ruby and Go", "[name] writes Ruby and Go"),
        ("Jordan Lee", "Jordan led sales in Jordan.", "[name] led sales in Jordan."),
        ("Ann Stanford", "MSc, Stanford University", "MSc, Stanford University"),
        ("Sam Link", "Sam Link, https://example.com/a", "[name], [link]"),
        ("山田 太郎", "私は山田太郎です", "私は[name]です"),
        ("Jane Doe", "Geburtsdatum: 3. März 1990", "Geburtsdatum: [masked]"),
        ("Jane Doe", "Age: 34. Eight years of Go.", "Age: [masked]. Eight years of Go."),
        ("Jane Doe", "Sex: F. Eight years of Go.", "Sex: [masked]. Eight years of Go."),
        ("Jane Doe", "Age: 34, Python developer", "Age: [masked], Python developer"),
        ("Bob Smith", "Robert Smith Jr. | Engineer", "[name] | Engineer"),
        ("Maria Garcia", "María del Carmen García López", "[name]"),
        ("Anna Ivanova", "Иванова Анна Сергеевна", "[name]"),
        ("Kim Min-jun", "Minjun Kim", "[name]"),
        ("Li Na", "LI Na (李娜)", "[name]"),
        ("Jane Doe", "Jane Doe Senior Engineer", "[name] Senior Engineer"),
        ("Jane Doe", "Doe J, Yone A. On lasers", "[name], Yone A. On lasers"),
        ("Jane Doe", "jdoe • in/jane-doe • Telegram @jd", "[link] • [link] • Telegram [link]"),
        ("Will Page", "Surname: Page", "Surname: [name]"),
        ("Jane Doe", "Austin, TX 78701 512-555-0100", "[address] [phone]"),
        ("Jane Doe", "742 evergreen terrace, ely | a@b.io", "[address] | [email]"),
        ("Jane Doe", "DOB- 12/03/91", "DOB- [masked]"),
        ("Jane Doe", "Date of birth / Age: 12 March 1991 / 34", "Date of birth / Age: [masked]"),
        ("Jane Doe", "Nationality/Visa: Indian, H1B", "Nationality/Visa: [masked]"),
        ("Jane Doe", "Nationalité française", "Nationalité [masked]"),
        ("Jane Doe", "Born: 1 May 1990, 8 years of Go", "Born: [masked], 8 years of Go"),
        ("Jane Doe", "女 | 28岁 | 性 别：女", "[masked] | 性 别：[masked]"),
        ("Jane Doe", "I live at 9 Elm Road, Leeds, and cycle.", "I live at [address], and cycle."),
    ],
)
def test_a_detail_is_masked_in_the_forms_that_people_write(name, line, expected):
    assert mask([line], name=name, email="someone@example.com") == [expected]


@pytest.mark.parametrize(
    "line",
    [
        "Senior Engineer @ Booking.com",
        "booking.com",
        "Amazon.com/AWS",
        "John Deere, Moline, IL",
        "Smith & Nephew",
        "Goldman Sachs, New York, NY 10282",
        "09 2019 - 06 2021",
        "01/02/19 - 03/04/21",
        "01 / 2019 – 03 / 2021",
        "04. 2021 – 05. 2023",
        "01 - 2019 - 03 - 2021",
        "2019. 3 - 2021. 11",
        "01 / 19 - 03 / 21",
        "01. 02. 2019 – 03. 04. 2021",
        "01/2019 - 03/2021 (2 years)",
        "Mobile 2019-2021",
        "2020 Wall Street Journal award",
        "Skills: S3 2FA, K8S 3DS",
        "Credential ID 12345",
        "GitHub: Actions",
        "Dragon Age: Inquisition, lead programmer",
        "Built a classifier for gender: 95% accurate",
        "Global Citizenship Award",
        "Address 500 tickets a week",
        "Taught children, age 10 to 12",
        "Met each client and advised him/her",
    ],
)
def test_work_that_resembles_a_personal_detail_is_left_whole(line):
    lines = ["John Smith", "john@example.com", "Engineer", "Experience", line, "Built things"]
    assert mask(lines, name="John Smith", email="john@example.com")[2:] == lines[2:]


@pytest.mark.parametrize("month", ["Jun", "Jan", "April", "Julio", "Mai"])
@pytest.mark.parametrize(
    "date", ["@ 2019 - 2021", "Acme, @. 2019", "@ '19", "@-19", "@ – Oct 2019", "3 @", "2019 @"]
)
def test_a_name_that_is_a_month_is_kept_in_a_date_and_masked_elsewhere(month, date):
    lines = [f"{month} Li", date.replace("@", month), f"{month} led the team"]
    assert mask(lines, name=f"{month} Li", email="") == ["[name]", lines[1], "[name] led the team"]


def test_skills_and_degrees_among_the_contact_details_are_not_taken_for_a_town():
    lines = ["Jane Doe, BSc, MA", "Python | Java, Go | a@b.io", "Acme Ltd, London"]
    expected = ["[name], BSc, MA", "Python | Java, Go | [email]", "Acme Ltd, London"]
    assert mask(lines, name="Jane Doe", email="") == expected


def test_the_first_job_is_not_taken_for_the_rest_of_the_address_above_it():
    lines = ["Jane Doe", "9 Elm Road, Ely", "Employment", "Stripe", "Dublin, Ireland"]
    assert mask(lines, name="Jane Doe", email="") == ["[name]", "[address]", *lines[2:]]


def test_the_fuller_name_in_the_heading_is_masked_in_the_footer_too():
    lines = ["Robert Smith", "Engineer", "Go", "Python", "Robert Smith - page 2"]
    assert mask(lines, name="Bob Smith", email="")[-1] == "[name] - page 2"


def test_a_name_that_is_a_skill_is_masked_at_the_top_and_kept_in_the_skills():
    lines = ["Ruby", "Chen", "Engineer", "Skills", "Ruby", "Go"]
    assert mask(lines, name="Ruby Chen", email="") == ["[name]", "[name]", *lines[2:]]


def test_an_address_over_several_lines_is_masked_to_its_end():
    lines = ["12 High Street", "Headingley", "Leeds", "LS1 4AB", "United Kingdom", "Experience"]
    assert mask(lines, name="Jane Doe", email="") == [*["[address]"] * 5, "Experience"]
