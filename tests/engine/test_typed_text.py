"""Names, addresses and numbers, as people type them."""

import pytest

from shortlist.engine.errors import Invalid
from shortlist.engine.text import looks_like_a_name
from shortlist.hiring.roles import role_file, rules
from shortlist.hiring.roles.rules import Rule
from tests.support import people

YEARS = Rule(key="n", question="How many years?", at_least=3)
SALARY = Rule(key="n", question="What salary?", at_most=70_000)
COLD = Rule(key="n", question="How cold a store can you work in?", at_most=-18)


def read(rule, typed):
    return rules.read_answers([rule], {"n": typed})["n"]


@pytest.mark.parametrize("typed", [-50_000, -0.5, "-50000", "-50k", "£-50,000", "about -5"])
def test_a_negative_number_is_refused(typed):
    with pytest.raises(Invalid, match="0 or more"):
        read(SALARY, typed)


def test_a_rule_with_a_negative_limit_takes_a_negative_answer():
    assert read(COLD, "-25") == -25 and COLD.passes(-25)
    assert read(SALARY, "0") == 0


def test_a_stored_negative_answer_is_shown_and_does_not_pass():
    [result] = rules.check([SALARY], {"n": -50_000}, {})

    assert (result.answer, result.passed) == (-50_000, False)


@pytest.mark.parametrize(
    "typed",
    ["5+", "5+ years", "5 years +", "About 5", "~5", "over 5 yrs", "5 or more", "at least 5"],
)
def test_a_rough_number_is_read_as_that_number(typed):
    assert read(YEARS, typed) == 5


@pytest.mark.parametrize(
    ("rule", "typed"),
    [
        (YEARS, "5+2"),
        (YEARS, "3-5"),
        (YEARS, "under 3"),
        (YEARS, "+"),
        (SALARY, "over 70k"),
        (SALARY, "70000+"),
    ],
)
def test_a_number_that_could_fall_on_either_side_of_the_limit_is_refused(rule, typed):
    with pytest.raises(Invalid, match="one number"):
        read(rule, typed)


def test_mail_goes_to_an_address_with_its_apostrophe_straightened(desk):
    id = desk.apply(email="o’brien@example.org")

    assert [mail.to for mail in desk.sent] == ["o'brien@example.org"]
    assert desk.apply(email="o'brien@example.org") == id


@pytest.mark.parametrize("name", ["\u200b", "\u200b \u2060", "\u3164", "\u2800", "\u0301"])
def test_a_name_or_a_title_that_cannot_be_seen_is_refused(desk, name):
    with pytest.raises(Invalid, match="name: Nothing in this can be seen"):
        desk.apply(name=name)
    with pytest.raises(Invalid, match="title: Nothing in this can be seen"):
        role_file.from_fields(people.role(title=name))


@pytest.mark.parametrize(
    "name",
    [
        "J. R. R. Tolkien",
        "Mary St. John",
        "Martin Luther King, Jr.",
        "Siobhán Ní Bhriain-Featherstonehaugh",
        "María del Carmen Fernández de la Vega y Sanz de Santamaría",
        "Prof. Robert (Bob) O’Neil 3rd, Ph.D.",
        "maria garcia lopez",
        "Ravi s/o Kumar",
        "Nguyễn Thế An",
        "ليلى حداد",
        "علی\u200cرضا محمدی",
        "坂本 龍一",
        "ジョン・スミス",
        "प्रिया शर्मा",
        "ศุภชัย เจียรวนนท์",
        "Ada Number12",
    ],
)
def test_a_real_name_looks_like_one(name):
    assert looks_like_a_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "Ada https://prize.example/win",
        "prize.example",
        "prize．example",
        "prize。example",
        "prize.\u200dexample",
        "ada@example.org",
        "Ring 07700 900123",
        "10 Marigold Lane",
        "Your account is locked",
        "Congratulations. You Won",
        "Ada, you won!",
        "gewinnen sie heute einen großen preis",
        "您的账户已被冻结请立即联系我们",
        "\u200b",
        "...",
        "Account suspended - ring support",
        "See evil . com",
    ],
)
def test_a_link_an_address_or_a_sentence_does_not_look_like_a_name(name):
    assert not looks_like_a_name(name)
