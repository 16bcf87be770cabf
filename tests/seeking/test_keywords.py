"""The fit with no model claims only what words can show."""

import pytest

from shortlist.seeking.fit.keywords import keyword_fit
from shortlist.seeking.postings.companies import company_key, name_in
from tests.seeking.test_fit import ADA, TODAY, posting


def fit(*lines, **fields):
    return keyword_fit(posting(*lines, **fields), ADA, TODAY)


@pytest.mark.parametrize(
    ("line", "met", "has", "lacks"),
    [
        ("Strong TypeScript skills, for payment services", "no", [], ["TypeScript"]),
        ("Python and TypeScript", "partly", ["Python"], ["TypeScript"]),
        ("Experience with Java, Python or Go", "yes", ["Python"], []),
        ("Rust or Go, and Docker", "partly", ["Docker"], ["Rust", "Go"]),
        ("Experience with databases such as MySQL, Postgres", "yes", ["Postgres"], []),
        ("Solid knowledge of SQL Server", "no", [], ["SQL Server"]),
        ("10+ years of Python", "no", ["Python"], ["10 years"]),
    ],
)
def test_nothing_is_met_without_its_named_skill(line, met, has, lacks):
    found = fit("Requirements", line).requirements[-1]
    assert (found.text, found.met, found.has, found.lacks) == (line, met, has, lacks)


def test_words_that_any_posting_uses_are_no_requirement():
    soft = "Excellent communication skills and a strong sense of ownership"
    found = fit("Requirements", soft, "Docker").requirements
    assert [one.text for one in found] == ["Python Developer", "Docker"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Acme has served Iowa farmers for more than 50 years.", "Requirements", "Python"],
        ["Requirements", "Python", "The good stuff", "Pension (your minimum with Aviva is 4%)"],
        ["Requirements", "Python", "Benefits", "A Brompton after 5 years"],
        ["Requirements", "Python", "Must be based in the UK"],
        ["Requirements", "Python", "Nice to have", "10 years of Rust"],
        ["What you'll do", "Use your experience of Python", "You must maintain our Rust services"],
    ],
)
def test_only_a_section_of_requirements_can_block(lines):
    assert fit(*lines).shortfall(0) is None


def test_a_job_in_another_language_does_not_win_on_general_words():
    general = "You have built and ran services and deployments"
    games = fit("Requirements", general, "C# and Unity", title="Game Developer")
    assert games.total < 60 <= fit("Requirements", "Python", "Docker").total


@pytest.mark.parametrize(
    ("slug", "text", "name"),
    [
        ("hims-and-hers", "Hims & Hers is a health company.", "Hims & Hers"),
        ("quaylabs", "Write to jobs@quaylabs.com. Quay makes tools.", "Quay"),
        ("bluefin.com", "At BlueFin we fish.", "BlueFin"),
        ("north-sea", "We sail the north sea.", "North Sea"),
    ],
)
def test_a_company_is_called_by_its_name_and_not_by_its_address(slug, text, name):
    assert name_in(text, slug) == name
    assert company_key(name) == company_key(slug)
