"""Questions, place and pay, in the role file, the editor and the API."""

import pytest

from shortlist.engine.errors import Invalid
from shortlist.hiring.applications import rows
from shortlist.hiring.roles import questions, role_file
from shortlist.hiring.roles.questions import Question
from shortlist.hiring.roles.terms import Pay
from tests.hiring.careers.form import QUESTIONS, TERMS, api
from tests.support import people

A_FILE = {"question": "A file", "kind": "file"}


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"questions": [{"key": "years", "question": "Years?"}]}, "questions", "is repeated"),
        ({"questions": [{"key": "email", "question": "Mail?"}]}, "questions[1]", "is taken"),
        ({"questions": [QUESTIONS[4] | {"options": []}]}, "questions[1]", "two options"),
        ({"questions": [QUESTIONS[0] | {"options": ["A"]}]}, "questions[1]", "Only a choice"),
        ({"questions": [QUESTIONS[0] | {"requird": 1}]}, "questions[1].requird", "'required'"),
        ({"questions": [A_FILE | {"key": key} for key in "abcd"]}, "questions", "3 files"),
        ({"country": "England"}, "country", "two letters"),
        ({"workplace": "moon"}, "workplace", "'remote'"),
        ({"pay": {"min": 9, "max": 8, "currency": "GBP"}}, "pay", "Swap them"),
        ({"pay": {"min": -9, "currency": "GBP"}}, "pay.min", "above 0"),
        ({"pay": {"min": 9, "currency": "pounds"}}, "pay.currency", "three letters"),
    ],
)
def test_a_bad_field_is_named_with_its_fix(changes, field, cause):
    with pytest.raises(Invalid) as refusal:
        role_file.from_fields(people.role(**changes))
    assert cause in refusal.value.fields[field]


def test_terms_are_read_as_people_type_them():
    pay = {"min": "£34k", "max": "40,000", "currency": "£", "period": "Year"}
    typed = people.role(location="Bristol", country="uk", workplace="On-site", pay=pay)
    role = role_file.from_fields(typed)
    assert role.terms == ["Bristol, United Kingdom", "On site", "£34,000 – £40,000 a year"]


def test_pay_with_one_end_says_which():
    assert Pay(min=12.5, currency="chf", period="hour").in_words == "From CHF 12.50 an hour"
    assert Pay(max=900, currency="EUR", period="week").in_words == "Up to €900 a week"


@pytest.mark.parametrize(
    ("kind", "typed", "read"),
    [
        ("link", "github.com/ada", "https://github.com/ada"),
        ("link", "javascript:alert(1)", None),
        ("link", "ftp://example.org", None),
        ("link", "https://[", None),
        ("phone", "\u202a+44 (0)20 7946-0958\u202c", "+44 (0)20 7946-0958"),
        ("phone", "(415) 555-0132 ext. 4", "(415) 555-0132 ext. 4"),
        ("phone", "call me", None),
        ("choice", " weekdays", "Weekdays"),
        ("choice", "Sundays", None),
        ("long_text", "One\r\n\r\nTwo", "One\n\nTwo"),
        ("text", ["a", "list"], None),
        ("file", "letter.pdf", None),
    ],
)
def test_an_answer_is_tidied_or_refused_by_its_kind(kind, typed, read):
    options = ["Weekdays", "Any"] if kind == "choice" else []
    asked = [Question(key="q", question="Q?", kind=kind, options=options)]
    if read is None:
        with pytest.raises(Invalid, match=r"^answers\.q: "):
            questions.read_answers(asked, {"q": typed})
    else:
        assert questions.by_key(questions.read_answers(asked, {"q": typed})) == {"q": read}


def test_adding_the_fields_makes_no_version_and_screens_nobody_again(desk):
    id = desk.apply()
    before = desk.get(id)
    made = desk.put_role(questions=[QUESTIONS[0] | {"required": True}], listed=False, **TERMS)
    assert (made.rubric_version, made.rescore_count, made.needs_confirming) == (1, 0, False)
    assert "Adds the question “Your notice period”" in made.changes
    assert desk.get(id) == before


def test_a_question_about_a_protected_characteristic_gets_a_rules_warning(desk):
    asked = {"key": "about", "question": "Which are you?", "kind": "choice"}
    made = desk.put_role(questions=[asked | {"options": ["Married", "Not"]}])
    assert made.warnings == [
        "The question 'about' seems to ask about marital status, a protected characteristic. "
        "That may be unlawful."
    ]


def test_the_api_and_the_editor_give_back_what_they_were_given(desk, rita):
    http = api(desk)
    fields = people.role(questions=QUESTIONS, listed=False, **TERMS)
    seen = http.put("/api/v1/roles/developer", json=fields).json()
    assert {key: seen[key] for key in TERMS} == TERMS and seen["listed"] is False
    assert http.put("/api/v1/roles/developer", json=seen).json()["change"]["changes"] == []
    assert "Nothing differed" in rita.open("/app/roles/developer/edit").press("Save changes").text


def test_the_editor_adds_a_question_and_pay(desk, rita):
    editor = rita.open("/app/roles/developer/edit").press("Add a question")
    typed = {"questions[1].question": "Which days?", "questions[1].kind": "choice"}
    typed |= {"questions[1].options": "Mon, Tue\r\n\r\nAny", "pay.min": "30k", "country": "DE"}
    refused = editor.press("Save changes", typed)
    assert refused.status == 422 and "Currency: Fill this in." in refused.text
    refused.press("Save changes", {"pay.currency": "eur"})
    role = desk.ask(rows.role, "developer").file
    assert role.terms == ["Germany", "From €30,000 a year"]
    assert [(q.key, q.options) for q in role.questions] == [("which_days", ["Mon, Tue", "Any"])]


def test_the_feed_says_all_that_a_program_needs_to_apply(desk, outsider):
    desk.put_role(questions=QUESTIONS, **TERMS)
    (item,) = outsider.http.get("/jobs.json").json()["items"]
    assert {key: item[key] for key in TERMS} == TERMS and item["listed"] is True
    assert item["apply_url"].endswith("/api/v1/roles/developer/applications")
    assert [(q["key"], q["kind"], q["required"], q["options"]) for q in item["questions"]] == [
        ("right_to_work", "yes_no", True, []),
        ("years", "number", True, []),
        ("salary", "number", True, []),
        *((q["key"], q.get("kind", "text"), False, q.get("options", [])) for q in QUESTIONS),
    ]
