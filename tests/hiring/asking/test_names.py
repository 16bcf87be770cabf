import re

import pytest

from shortlist.hiring.asking import redaction
from shortlist.hiring.asking.names import Applicant, Directory

NAMES = [
    "Priya Shah",
    "Priya Nair",
    "José García-López",
    "Ruby Chen",
    "Will Turner",
    "Mark Strong",
    "Siobhán O'Neil",
    "Kim Min-jun",
    "Иван Петров",
    "李明",
    "Jan Müller",
    "Al Decker",
    "The Second One",
    "Data Python",
    "Dan Brown",
    "Martin Frontera",
    "Andrei Pop",
    "Tom Young",
    "Eve McDonald",
    "Sue Preston",
]
PEOPLE = [
    Applicant(f"{n:020x}", "developer", name, f"p{n}@example.org") for n, name in enumerate(NAMES)
]
DIRECTORY = Directory(PEOPLE, ["Data", "python"])


def read(question):
    return [
        (question[n.start : n.end], n.is_exact, sorted(one.name for one in n.fits))
        for n in DIRECTORY.namings(question)
    ]


@pytest.mark.parametrize(
    ("question", "typed", "name"),
    [
        ("Invite Priya Shah.", "Priya Shah", "Priya Shah"),
        ("is shah priya strong on data?", "shah priya", "Priya Shah"),
        ("invite priya.shah", "priya.shah", "Priya Shah"),
        ("What is NAIR's total?", "NAIR", "Priya Nair"),
        ("open jose garcia", "jose garcia", "José García-López"),
        ("invite ruby", "ruby", "Ruby Chen"),
        ("Ruby's scores, please", "Ruby", "Ruby Chen"),
        ("What do you make of Will?", "Will", "Will Turner"),
        ("decline mark strong", "mark strong", "Mark Strong"),
        ("explain o’neil", "o’neil", "Siobhán O'Neil"),
        ("Has Minjun booked?", "Minjun", "Kim Min-jun"),
        ("Open Ivan Petrov", "Ivan Petrov", "Иван Петров"),
        ("Ruby rang today, she is unwell", "Ruby", "Ruby Chen"),
        ("Will looks good, invite him", "Will", "Will Turner"),
        ("Mark is good, right?", "Mark", "Mark Strong"),
        ("decline dan politely", "dan", "Dan Brown"),
        ("decline dan because he is too dear", "dan", "Dan Brown"),
        ("请邀请李明面试", "李明", "李明"),
        ("Who is P1@Example.org?", "P1@Example.org", "Priya Nair"),
        (
            f"open http://host/app/applications/{3:020x}",
            f"http://host/app/applications/{3:020x}",
            "Ruby Chen",
        ),
    ],
)
def test_a_name_is_found_however_it_is_typed(question, typed, name):
    assert read(question) == [(typed, True, [name])]


@pytest.mark.parametrize(
    "question",
    [
        "Who is waiting with strong database work?",
        "Who knows Ruby? Who has Docker and Google Cloud?",
        "Who is strong?",
        "Who has Open Source work?",
        "Will anyone be overdue? Who will relocate?",
        "Invite the second one",
        "Open the Second one. Invite her.",
        "Who is best at Data? Explain the Python score.",
        "who has data python skills",
        "Open number 2, then extend by 3 days",
        "Has anyone applied since Monday?",
        "Show market research people",
        "Show marketing people. Show frontend people",
        "Find Android developers",
        "Ruby is a must. Who has it?",
        "Mark her as withdrawn",
    ],
)
def test_ordinary_words_are_not_taken_for_names_and_reach_the_model_whole(question):
    assert read(question) == []
    assert redaction.masked_question(question) == (question, {})


@pytest.mark.parametrize(
    ("question", "typed", "near"),
    [
        ("Invite Priya Shaw", "Priya Shaw", ["Priya Nair", "Priya Shah"]),
        ("invite priya shaw", "priya shaw", ["Priya Nair", "Priya Shah"]),
        ("decline dan smith", "dan smith", ["Dan Brown"]),
        ("Invite Dan smith for a chat", "Dan smith", ["Dan Brown"]),
        ("decline john brown", "john brown", ["Dan Brown"]),
        ("invite priya raman", "priya raman", ["Priya Nair", "Priya Shah"]),
        ("Andreis score?", "Andreis", ["Andrei Pop"]),
        ("Has Mueller booked?", "Mueller", ["Jan Müller"]),
        ("Invite Mueller", "Mueller", ["Jan Müller"]),
        ("Decline Bartholomew Chen", "Bartholomew Chen", ["Ruby Chen"]),
        ("Has Zebedee Quill applied?", "Zebedee Quill", []),
    ],
)
def test_a_name_that_is_nearly_someones_is_never_taken_for_theirs(question, typed, near):
    assert read(question) == [(typed, False, near)]


@pytest.mark.parametrize(
    "question",
    [
        "Who has worked at Young & Co?",
        "who has worked at young & co",
        "Has anyone been at Ernst & Young?",
        "Who worked for Young?",
        "Show Young and Partners people",
        "Does any CV mention Young Ltd?",
        "Find Brown University graduates",
        "Who went to Brown?",
        "Who studied at the University of Preston?",
        "Who is based in Preston?",
        "Who worked at McDonald's?",
        "Who worked at Turner Broadcasting?",
        "Who has experience at Arthur Young?",
    ],
)
def test_a_company_school_or_place_is_not_the_applicant_who_shares_its_name(question):
    assert read(question) == []


@pytest.mark.parametrize(
    ("question", "typed"),
    [
        ("Has Young worked at Brown & Co?", "Young"),
        ("Look at Young", "Young"),
        ("Compare Young and Co-founder candidates", "Young"),
        ("Is Young, Bank of England aside, any good?", "Young"),
        ("How does the experience in Young compare?", "Young"),
        ("I am interested in Young", "Young"),
        ("Any word from Young?", "Young"),
        ("Who has worked with Young?", "Young"),
        ("Who worked for Tom Young?", "Tom Young"),
        ("Who worked at Young's old firm?", "Young"),
        ("Who worked at Google? Young did", "Young"),
        ("Compare the one who was at Google and Young", "Young"),
        ("Invite Young and co", "Young"),
        ("Is Young university educated?", "Young"),
    ],
)
def test_an_applicant_beside_such_wording_is_still_found(question, typed):
    assert read(question) == [(typed, True, ["Tom Young"])]


def test_two_names_in_one_question_are_each_found():
    assert [typed for typed, *_ in read("compare Ruby with nair and Turner")] == [
        "Ruby",
        "nair",
        "Turner",
    ]


@pytest.mark.parametrize(
    "detail",
    [
        "her date of birth is {3 May 1990}, she says",
        "born on {03.05.1990}.",
        "his nationality is {Irish}",
        "she lives at {14 Marigold Lane, Leeds LS6 2AB}, which is far",
        "ring {07700 900123} or see {linkedin.com/in/someone}",
    ],
)
def test_a_personal_detail_in_a_question_is_masked_and_can_be_put_back(detail):
    typed = re.sub("[{}]", "", detail)

    masked, details = redaction.masked_question(typed)

    assert re.sub(r"\[\w+\]", "", masked) == re.sub("{.*?}", "", detail)
    assert redaction.with_details(masked, details) == typed


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Mark Tom Young as hired", ["Tom Young"]),
        ("please mark Dan as hired", ["Dan Brown"]),
        ("Mark Mark Strong as hired", ["Mark Strong"]),
        ("Mark him as hired", []),
        ("Will Dan Brown be invited?", ["Dan Brown"]),
        ("Mark Strong as a first choice?", ["Mark Strong"]),
    ],
)
def test_a_verb_that_is_also_someones_name_names_nobody(question, named):
    assert [(is_exact, *fits) for _, is_exact, fits in read(question)] == [(True, n) for n in named]
