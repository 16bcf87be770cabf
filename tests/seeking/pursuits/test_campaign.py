"""Short runs of the job search's part of `make faults`, and its checker."""

import subprocess
import sys

import pytest

from faults.seeking import campaign, checker
from faults.seeking.checker import Content, Evidence

ONE = Content("job-1", b"CV", "Hello.")
GOOD = {
    "approved": [(1, ONE)],
    "left": [(2, ONE)],
    "held": ["job-1"],
    "stages": {"job-1": "submitted"},
}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({}, []),
        ({"held": ["job-1"] * 2}, [checker.DUPLICATE]),
        ({"left": [(0, ONE)]}, [checker.UNAPPROVED]),
        ({"left": [(2, Content("job-1", b"CV", "Other words."))]}, [checker.UNAPPROVED]),
        ({"held": ["job-1", "job-2"]}, [checker.UNAPPROVED]),
        ({"stages": {"job-1": "approved"}}, [checker.STUCK]),
        ({"lost": ["job-1"]}, [checker.STUCK]),
        ({"held": []}, [checker.UNTRUE]),
        ({"secrets": ["Ada"], "written": {"a.log": b"Ada"}}, [checker.LEAK]),
    ],
)
def test_the_checker_finds_each_broken_promise(change, rules):
    assert [rule for rule, _ in checker.check(Evidence(**GOOD | change))] == rules


def test_the_checker_imports_nothing_of_the_product():
    code = "import sys, faults.seeking.checker; sys.exit('shortlist' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.long
@pytest.mark.ci
def test_each_application_arrives_once_through_kills_and_a_restore(tmp_path):
    evidence, done = campaign.run(campaign.Plan(12, kills=3, seed=1, sqlite=True), tmp_path)

    assert checker.check(evidence) == [] and len(evidence.held) == 12
    assert done["outages"] == {"kills of the search": 3, "restores": 1}
    assert b"submit_application" in b"".join(evidence.written.values())


@pytest.mark.long
def test_without_the_claim_the_campaign_finds_duplicates(tmp_path):
    evidence, _ = campaign.run(
        campaign.Plan(16, kills=0, seed=1, sqlite=True, claim=False), tmp_path
    )

    assert checker.DUPLICATE in dict(checker.check(evidence))
