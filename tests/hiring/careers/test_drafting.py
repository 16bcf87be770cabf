"""From an advert or a template to a rubric, and trying one. Nothing is saved until she saves it."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from sqlmodel import select

from shortlist.cv.reading import Reading
from shortlist.cv.upload import Upload
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.interface import Message, Reply, Stop
from shortlist.engine.prices import PRICES
from shortlist.hiring.applications import rows
from shortlist.hiring.privacy import erasure
from shortlist.hiring.role_changes import editing
from shortlist.hiring.role_changes.role_warnings import NO_PRIVACY_NOTICE
from shortlist.hiring.role_drafts import calls, jobs
from shortlist.hiring.role_drafts.calls import JobCall
from shortlist.hiring.role_drafts.request import Request
from shortlist.hiring.role_drafts.tables import DraftJob, DraftJobFile
from shortlist.hiring.roles import role_file
from tests.hiring.careers.form import ADVERT, drafted
from tests.support import model as stand_in
from tests.support import people
from tests.support.visitor import Page, Visitor
from tests.support.waiting import until

EDITOR = "/app/roles/developer/edit"
MODEL = "claude-sonnet-5-6"
MOST = Request(ADVERT).prompt.most_cost(PRICES[MODEL])  # What a draft can cost.


def reply(text, stop=Stop.FINISHED):
    return Reply(Message("assistant", [text]), None, 1000, 2000, stop=stop)


def ask(rita, path="/app/new-role", **typed):
    return rita.open(path).press("Draft from the advert", description=ADVERT, **typed)


def begin_call(desk, id, *readings):
    desk.do(calls.begin, id, MODEL, readings)
    return desk.do(calls.begin_call, JobCall(id, 0), MODEL)


def answer(desk, rita, waiting, given):
    """As the worker would."""
    id = waiting.path.rpartition("/")[2]
    if pending := begin_call(desk, id):
        desk.do(calls.finish_call, pending, given)
    return rita.open(waiting.path)


def try_on(rita, editor, cvs, **typed):
    named = [
        e.attributes
        for e in editor.elements
        if e.form and e.form.attributes.get("class") == "stack editor"
    ]
    data = {
        a["name"]: a["value"] for a in named if "name" in a and a.get("type") in ("text", "hidden")
    }
    files = [("cvs", cv) for cv in cvs]
    return Page(rita, rita.http.post(f"{editor.path}/try", data=data | typed, files=files))


def finished(rita, waiting):
    return until(lambda: "data-awaited" not in (page := rita.open(waiting.path)).html and page)


def test_each_drafted_part_stands_beside_its_line_until_it_is_saved(desk, rita, outsider):
    editor = answer(desk, rita, ask(rita, employer="Harbour", location="Bath"), reply(drafted()))
    assert "2 rules and 3 criteria" in editor.text and "It cost $0.02." in editor.text
    editor = editor.press("Add a question")
    assert "From the advert: At least 2 years in an office role Question" in editor.text
    assert editor.value("rubric.criteria[3].from").startswith("- Handle invoices")
    assert outsider.open("/jobs/office-manager").status == 404
    editor.press("Create the role")
    role = desk.ask(rows.role, "office-manager").file
    assert role.terms == ["Bath, United Kingdom", "Hybrid", "£34,000 – £40,000 a year"]
    assert [rule.passing_answer for rule in role.rules] == ["at least 2", "Yes"]
    assert (role.rubric.invite_at, role.rubric.review_at, role.description) == (11, 7, ADVERT)
    assert role.rubric.criteria[2].keywords == ["xero", "invoice"]


def test_what_names_no_line_of_the_advert_is_left_out_and_counted():
    rule = {"question": "Can you drive?", "test": "yes", "number": 0}
    rules = [rule | {"line": line} for line in (0, -1, 99, "8", [8], 8)]
    read = Request(ADVERT).read_reply(
        reply(drafted(rules=[*rules, rule | {"line": 8, "test": "x"}]))
    )
    assert ([line for _, line in read.rules], read.left_out) == (
        ["- At least 2 years in an office role"],
        6,
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (reply(drafted()[:200], Stop.CUT_OFF), "reply was cut off"),
        (reply(drafted(), Stop.UNKNOWN), "did not finish"),
        (reply("No.", Stop.REFUSED), "would not read this advert"),
        (reply("Here is a rubric!"), "was not a draft"),
        (reply(drafted(criteria=[])), "found nothing"),
        (Reply(failure=Failure(Kind.PASSING, "It was down.")), "It was down."),
    ],
)
def test_a_failed_draft_leaves_the_editor_as_it_was_and_says_why(desk, rita, given, said):
    waiting = ask(rita, "/app/roles/developer/edit", title="Typed")
    editor = answer(desk, rita, waiting, given)
    assert said in editor.text
    assert (editor.value("title"), editor.value("description")) == ("Typed", ADVERT)
    assert editor.value("rubric.criteria[1].title") == "Python"
    assert editor.press("Draft from the advert").path != waiting.path


def test_a_draft_can_be_discarded_and_saving_one_is_priced_as_any_change(desk, rita):
    desk.apply()
    editor = answer(desk, rita, ask(rita, "/app/roles/developer/edit"), reply(drafted()))
    assert editor.follow("Discard").value("rubric.criteria[1].title") == "Python"
    assert "This makes rubric v2" in editor.press("Save changes").text
    assert desk.ask(rows.role, "developer").rubric_version == 1


def test_a_second_tap_pays_for_no_second_draft(rita):
    assert ask(rita).path == ask(rita).path


def test_a_draft_that_a_worker_died_in_is_counted_and_not_asked_for_again(desk, rita):
    waiting = ask(rita)
    assert "No worker has been seen" in waiting.text
    id = waiting.path.rpartition("/")[2]
    assert begin_call(desk, id)
    assert begin_call(desk, id) is None
    assert "The worker stopped" in rita.open(waiting.path).text
    assert desk.ask(jobs.spent, None, desk.reviewer) == MOST


def test_drafts_and_scoring_share_a_roles_cap(desk, rita):
    desk.put_role(spend_cap_usd=0.15)
    dear = Reply(Message("assistant", [drafted()]), None, 1000, 12_000, stop=Stop.FINISHED)
    assert "It cost $0.12." in answer(desk, rita, ask(rita, EDITOR), dear).text
    refused = answer(desk, rita, ask(rita, EDITOR, title="Typed"), dear)
    assert (
        "Raise the cap, and save that first." in refused.text and refused.value("title") == "Typed"
    )
    assert desk.get(desk.apply()).total is None
    assert "spending cap" in rita.open("/app/attention").text
    assert "have cost another $0.12" in rita.open("/app/roles/developer/report").text


def test_a_new_role_has_the_cap_that_is_typed_and_takes_over_what_its_drafts_cost(desk, rita):
    too_low = ask(rita, spend_cap_usd="0.1")
    assert jobs.AT_THE_CAP in answer(desk, rita, too_low, reply(drafted())).text
    waiting = ask(rita, employer="Harbour", spend_cap_usd="1")
    answer(desk, rita, waiting, reply(drafted())).press("Create the role")
    spent = [desk.ask(jobs.spent, slug, desk.reviewer) for slug in ("office-manager", None)]
    assert spent == [0.022, 0]
    assert "there already" in rita.open(waiting.path).press("Create the role").text


def test_erasing_an_applicant_ends_a_trial_of_their_file_even_while_it_is_scored(desk, rita):
    application = desk.apply(cv=Upload("cv.txt", people.cv(17)))
    waiting = try_on(rita, rita.open(EDITOR), [("okafor.txt", people.cv(17))], title="Typed")
    id = waiting.path.rpartition("/")[2]
    late = begin_call(desk, id, Reading(("Okafor knows Python",)))
    assert desk.do(erasure.erase_application, application, by="Rita").rows["tried_cv"] == 1
    assert begin_call(desk, id) is None
    levels = {one.key: {"lines": [1], "score": 3} for one in late.request.criteria}
    desk.do(calls.finish_call, late, reply(json.dumps(levels)))
    editor = rita.open(waiting.path)
    assert "has been erased" in editor.text and editor.value("title") == "Typed"
    assert "okafor" not in str(desk.ask(lambda tx: tx.get_one(DraftJob, id).model_dump()))


def test_there_is_no_draft_of_an_empty_description(rita):
    refused = rita.open("/app/new-role").press("Draft from the advert", title="Cook")
    assert "Paste the advert here first" in refused.text and refused.value("title") == "Cook"


def test_with_no_key_a_template_fills_in_the_rubric_and_keeps_the_advert(make_desk):
    desk = make_desk(anthropic_api_key=None)
    editor = Visitor(desk.database).sign_in(desk.reviewer).open("/app/new-role")
    assert not editor.all("button", "Draft from")
    editor = editor.press(
        "Use the template", template="bookkeeper", description="Ours", employer="H"
    )
    assert "The role is open" in editor.press("Create the role").text
    role = desk.ask(rows.role, "bookkeeper").file
    assert (role.description, role.rubric.criteria[0].title) == ("Ours", "Ledgers and reconciling")
    for template in role_file.templates().values():
        assert desk.ask(editing.preview, template).warnings in ([], [NO_PRIVACY_NOTICE])


@pytest.mark.parametrize(
    ("cvs", "said"),
    [
        ([], "from 1 to 5"),
        ([("a.txt", b"a")] * 6, "from 1 to 5"),
        ([("b.pdf", b"")], "b.pdf: The file is empty"),
    ],
)
def test_a_trial_of_the_wrong_files_keeps_what_was_typed(rita, cvs, said):
    refused = try_on(rita, rita.open("/app/roles/developer/edit"), cvs, title="Typed")
    assert (refused.status, refused.value("title")) == (422, "Typed") and said in refused.text


def test_a_tried_cv_is_forgotten_even_if_no_worker_came_in_time(desk, rita):
    waiting = try_on(rita, rita.open("/app/roles/developer/edit"), [("ada.txt", b"Ada")])
    desk.outage("1h")
    id = waiting.path.rpartition("/")[2]
    assert rita.open(waiting.path).status == 404 and begin_call(desk, id) is None
    assert desk.ask(lambda tx: tx.exec(select(DraftJobFile)).all()) == []


@pytest.mark.long
def test_the_worker_tries_an_unsaved_rubric_and_forgets_the_cvs(site, monkeypatch):
    rita = Visitor(site.database).sign_in(site.reviewer)
    cvs = [
        ("ada.txt", b"Ada Okafor\nAda@example.org\n" + people.cv(17)),
        ("scan.pdf", b"%PDF-1.4 nothing"),
    ]
    waiting = try_on(
        rita, rita.open("/app/roles/developer/edit"), cvs, **{"rubric.invite_at": "17"}
    )
    editor = finished(rita, waiting)
    assert (
        "ada.txt: 17 of 25 Proposed invite" in editor.text and "scan.pdf: No score" in editor.text
    )
    assert "Skill python is at level 4" in editor.text and editor.value("rubric.invite_at") == "17"
    assert "Okafor" not in str(site.model.requests) and site.everyone() == []
    history = site.temporal.history(f"errand/{waiting.path.rpartition('/')[2]}")
    assert b"Okafor" not in b"".join(event.SerializeToString() for event in history.events)

    held = rita.open("/app/privacy").press("Find", email="ada@example.org")
    assert "1 CV that a rubric was tried on" in held.text
    exported = zipfile.ZipFile(io.BytesIO(held.press("Export it all").response.content))
    assert b"Skill python is at level 4" in exported.read("data.json")
    assert "CVs tried in the editor 1" in held.press("Erase it all").text
    assert "Skill python" not in rita.open(waiting.path).text

    site.put_role(spend_cap_usd=0.03)
    made = len(site.model.requests)
    for capped in (try_on(rita, rita.open(EDITOR), cvs), ask(rita, EDITOR)):
        assert jobs.AT_THE_CAP in finished(rita, capped).text
    assert len(site.model.requests) == made

    site.model.script.append(stand_in.error(529))
    assert "busy or down (HTTP 529)" in finished(rita, ask(rita)).text

    monkeypatch.setitem(jobs._KEPT_FOR, "trial", timedelta(seconds=1))
    id = try_on(rita, rita.open("/app/roles/developer/edit"), cvs[:1]).path.rpartition("/")[2]
    until(lambda: site.temporal.has_ended(f"errand/{id}"))
    with site.database.read() as tx:
        forgotten = tx.get_one(DraftJob, id)
        assert (forgotten.editor, forgotten.result, forgotten.kept_until) == ({}, {}, None)
        assert tx.exec(select(DraftJobFile)).all() == []


@pytest.mark.long
def test_each_call_of_a_trial_is_an_activity_and_a_failed_one_is_tried_again(site):
    rita = Visitor(site.database).sign_in(site.reviewer)
    site.model.script.append(stand_in.message("{", "max_tokens"))
    cvs = [(f"{total}.txt", people.cv(total)) for total in (17, 20)]

    waiting = try_on(rita, rita.open(EDITOR), cvs)
    editor = finished(rita, waiting)

    assert "17.txt: 17 of 25" in editor.text and "20.txt: 20 of 25" in editor.text
    assert sorted(one["max_tokens"] for one in site.model.requests) == [4000, 4000, 12_000]
    id = waiting.path.rpartition("/")[2]
    events = site.temporal.history(f"errand/{id}").events
    begun = [one.activity_task_scheduled_event_attributes.activity_type.name for one in events]
    assert begun.count("make_draft_call") == 3
    with site.database.read() as tx:
        assert jobs.cost(tx, tx.get_one(DraftJob, id)) == pytest.approx(3 * 0.0099)
