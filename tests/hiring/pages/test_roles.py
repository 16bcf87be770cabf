import csv
import io

import pytest

from shortlist.hiring.applications import rows
from shortlist.hiring.reports.report import report
from tests.hiring.pages import scene
from tests.support import people
from tests.support.people import DECLINE, INVITE

ROLE, EDIT = "/app/roles/developer", "/app/roles/developer/edit"


def role(desk, slug="developer"):
    return desk.ask(rows.role, slug)


def test_a_role_is_made_without_toml_and_appears_on_the_job_list(desk, rita):
    page = rita.open("/app/roles").follow("New role").follow("Start from the example")
    page = page.press("Add a rule", title="Büro Manager", employer="Harbour Studio")
    page = page.press("Remove rule 1").press("Add time away")
    fields = {
        "rules[1].at_most": "£45,000",
        "rules[2].question": "Can you work in Leeds?",
        "working_days.fri": None,
        "away[1].first": "2027-08-02",
        "away[1].last": "2027-08-04",
        "timing.answer_within": "36",
        "timing.answer_within.unit": "h",
        "wording.invite": "Come and meet us, {name}.",
    }
    assert page.press("Create the role", fields).path == "/app/roles/buro-manager"
    made = role(desk, "buro-manager").file
    assert [(rule.key, rule.at_most, rule.equals) for rule in made.rules] == [
        ("years", 45_000, None),
        ("can_you_work_in_leeds", None, True),
    ]
    assert (made.working_days[-1], [day.day for day in made.away_dates]) == ("thu", [2, 3, 4])
    assert made.timing.answer_within == "36h"
    assert made.wording.invite == "Come and meet us, {name}."
    assert "Büro Manager" in rita.open("/jobs").text


def test_a_new_role_cannot_overwrite_one_of_the_same_name(desk, rita):
    page = rita.open(ROLE).follow("Copy").press("Create the role", employer="Another")
    assert (page.status, role(desk).file.employer) == (422, "Harbour Studio")


def test_saving_an_untouched_role_changes_nothing_however_it_was_written(desk, rita):
    fields = people.role()
    fields["rubric"]["criteria"][0]["keywords"] += ["design, build", 'the "cloud"', "C++"]
    fields["rubric"]["criteria"][1]["levels"]["0"] = "Nothing"
    desk.put_role(
        rubric=fields["rubric"],
        rules=[
            {"key": "a", "question": "A?", "equals": False},
            {"key": "b", "question": "B?", "equals": "007"},
            {"key": "c", "question": "C?", "equals": 0},
            {"key": "d", "question": "D?", "at_least": 1.125, "at_most": 9},
        ],
        description="One.\n\nTwo.",
        timezone="Etc/GMT+5",
        confirm_within=0,
        spend_cap_usd=2.5,
        working_days=["fri", "mon"],
        away_dates=["2027-03-02", "2027-01-01", "2027-03-01"],
        timing={"review_times": []},
    )
    assert "Nothing differed" in rita.open(EDIT).press("Save changes").text


@pytest.mark.parametrize(
    ("field", "typed", "said"),
    [
        ("rubric.invite_at", "26", "“Invite from” is 26, but the highest total is 25"),
        ("rubric.criteria[2].title", "", "Criterion 2, What you look for: Fill this in."),
        ("rules[2].at_least", "two", "Rule 2, At least: Answer with one number"),
        ("timing.remind_after", "99", "must be shorter than “Close the invite after”"),
        ("timing.review_times", "09:00, teatime", "24-hour clock"),
        ("wording.decline", "Dear {nmae}", "{nmae} is unknown"),
    ],
)
def test_a_mistake_is_named_in_the_page_s_words_and_nothing_typed_is_lost(rita, field, typed, said):
    page = rita.open(EDIT).press("Save changes", {field: typed}, location="Leeds")
    assert (page.status, page.value(field), page.value("location")) == (422, typed, "Leeds")
    assert said in page.text
    ids = {element.attributes.get("id") for element in page.elements}
    assert {
        a.attributes["href"][1:] for a in page.all("a") if a.attributes["href"][0] == "#"
    } <= ids


def with_a_sixth_criterion(rita):
    page = rita.open(EDIT).press("Add a criterion")
    return page.press("Save changes", {"rubric.criteria[6].title": "Security"})


def test_a_rubric_change_shows_its_price_first_and_then_its_progress(desk, rita):
    waiting, _, invited = desk.apply(), desk.apply(), desk.apply(INVITE)
    page = with_a_sixth_criterion(rita)
    assert "Screened again 2" in page.text
    assert "At most $0." in page.text
    assert "18 of 25 is not 18 of 30" in page.text
    assert role(desk).rubric_version == 1
    assert page.press("Back to editing").value("rubric.criteria[6].title") == "Security"

    assert "0 of 2 screened again" in page.press("Save and screen 2 again").text
    desk.settle()
    text = rita.open(ROLE).text
    assert "2 of 2 screened again" in text
    assert "18/30 rubric v2" in text
    assert "20/25 rubric v1" in text
    assert [desk.get(id).rubric_version for id in (waiting, invited)] == [2, 1]


def test_a_price_that_has_risen_since_the_preview_is_shown_again(desk, rita):
    desk.apply()
    page = with_a_sixth_criterion(rita)
    desk.apply()
    page = page.press("Save and screen 1 again")
    assert (page.status, role(desk).rubric_version) == (409, 1)
    page.press("Save and screen 2 again")
    assert role(desk).rubric_version == 2


def test_new_thresholds_are_free_and_name_whose_proposal_changes(desk, rita):
    desk.apply(15, name="Ada Near")
    text = rita.open(EDIT).press("Save changes", {"rubric.invite_at": "15"}).text
    assert "At most $0.00" in text
    assert "Ada NearYour call to Proposed invite" in text


def test_an_editor_that_is_out_of_date_warns_before_it_overwrites(desk, rita):
    stale = rita.open(EDIT)
    desk.put_role(location="York")
    page = stale.press("Save changes", location="Leeds")
    assert (page.status, role(desk).file.location) == (409, "York")
    page.press("Save changes")
    assert role(desk).file.location == "Leeds"


def test_closing_declines_nobody_and_reopening_stops_the_clock(desk, rita):
    id = desk.apply()
    page = rita.open(ROLE).press("Close")
    assert "erased on 4 Jul 2027" in page.text
    assert "1 applicant is still owed an answer" in page.text
    assert "closed to new applications" in rita.open("/jobs/developer").text
    page.press("Reopen")
    assert (role(desk).closed_at, desk.get(id).stage) == (None, "review")


def test_filling_a_role_is_previewed_and_can_be_undone(desk, rita):
    ids = [desk.apply(), desk.apply(INVITE)]
    page = rita.open(ROLE).follow("The role is filled")
    assert all(desk.get(id).name in page.text for id in ids)
    page = page.press("Close the role")
    assert [desk.get(id).stage for id in ids] == ["declining", "declining"]
    page = page.press("Undo")
    assert [desk.get(id).stage for id in ids] == ["review", "invited"]

    page.follow("The role is filled").press("Close the role")
    desk.wait("1h")
    assert all("been filled" in desk.mails(id, "decline")[0].text for id in ids)


def test_an_import_is_pointed_out_and_mails_nobody_until_it_is_released(desk, rita):
    id = desk.apply(imported_by="Rita Reviewer")
    page = rita.open("/app").follow("Open the role")
    assert desk.kinds(id) == []
    page.press("Release")
    desk.settle()
    assert desk.kinds(id) == ["receipt"]


def test_a_role_left_open_and_idle_is_pointed_out(desk, rita):
    desk.apply()
    desk.outage("70d")
    for path in ("/app", ROLE):
        assert "Nobody has applied for Developer in 70 days" in rita.open(path).text


@pytest.mark.both_engines
@pytest.mark.long
def test_the_report_counts_what_happened_and_keeps_versions_apart(desk, rita):
    scene.booked(desk)
    in_time, late = desk.apply(DECLINE), desk.apply(15)
    desk.apply(answers={"years": 0})
    desk.wait("30h")
    desk.decide(in_time, "invite", total=9)
    desk.wait("50h")
    desk.put_role(sixth=True)
    desk.settle()
    desk.decide(late, "decline")
    desk.wait("1h")
    desk.apply(15)

    figures = desk.ask(report, "developer")
    assert list(figures.funnel.values()) == [5, 4, 3, 1, 0]
    assert [(t.rubric_version, t.counts) for t in figures.totals] == [
        (2, {18: 2}),
        (1, {5: 1, 20: 1}),
    ]
    answers = figures.answers
    assert (answers.in_time, answers.told_of_delay, answers.missed) == (3, 2, 0)
    assert [(bar.in_time, bar.late) for bar in answers.bars[:4]] == [(2, 0), (1, 0), (0, 0), (0, 1)]
    assert [(spend.rescore_of, spend.calls) for spend in figures.spend] == [(None, 4), (2, 1)]
    page = rita.open(ROLE).follow("Report")
    assert len(page.all("figure")) == 2
    assert "Heard in time 5 of 5" in page.text
    assert "Invited or hired, though a decline was proposed 1" in page.text
    assert "(mean +4)" in page.text


def test_a_promise_broken_in_an_outage_shows_in_the_report(desk, rita):
    desk.apply()
    desk.outage("4d")
    desk.settle()
    assert "Heard in time 0 of 1" in rita.open(f"{ROLE}/report").text


def test_the_bars_of_the_wait_are_named_exactly_for_any_promise(desk, rita):
    desk.put_role(timing={"answer_within": "2d"})
    assert "Up to 2 days 0 Up to 64 hours 0" in rita.open(f"{ROLE}/report").text


def test_no_cell_of_the_export_can_become_a_formula(desk, rita):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "Ada;=1+1", 'Ada;"=1', "＝1", "Zoë Plain"]
    for name in names:
        desk.decide(desk.apply(name=name), "decline", note=f"x\n{name}\t{name}")
    data = rita.open(f"{ROLE}/report").follow("Download every").response.content
    text = data.decode("utf-8-sig")
    for separator in ",;\t":
        cells = [c for line in csv.reader(io.StringIO(text), delimiter=separator) for c in line]
        assert not [cell for cell in cells if cell.strip(' "').startswith(tuple("=+-@＝"))]
    read = {line["name"]: line for line in csv.DictReader(io.StringIO(text))}
    assert len(read) == len(names)
    assert (read["Zoë Plain"]["total"], read["Zoë Plain"]["rubric_version"]) == ("15", "1")
