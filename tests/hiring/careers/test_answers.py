"""Answers to questions, from the form to their erasure."""

import csv
import io
import json
import zipfile

import pytest
from sqlmodel import select

from shortlist.cv.upload import MAX_ATTACHMENT_BYTES, Upload
from shortlist.hiring.applications import links, rows
from shortlist.hiring.applications.tables import ApplicationRow, Attachment
from shortlist.hiring.asking import disclosure
from shortlist.hiring.intake import amendments, importing, sheet
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.reports.spreadsheet import spreadsheet
from shortlist.hiring.review import timeline
from shortlist.hiring.roles.questions import Attached
from tests.hiring.careers.form import LETTER, QUESTIONS, api, post, send_form
from tests.support import people, providers
from tests.support.visitor import Page

SAID = {"why": "Zebras.\n\n<b>Truly</b>", "portfolio": "https://example.org/zebra", "days": "Any"}


@pytest.fixture(autouse=True)
def with_questions(desk):
    desk.put_role(questions=QUESTIONS)


def only(desk):
    return desk.get(desk.ask(lambda tx: tx.exec(select(ApplicationRow.id)).one()))


def own_page(desk, outsider, id):
    return outsider.open(links.applicant_link(desk.database.settings, "status", desk.row(id)))


def test_unanswered_questions_are_held_against_nobody(desk):
    seen = desk.get(desk.apply(people.INVITE))
    assert (seen.route, seen.answers, seen.question_answers) == ("invite", people.ANSWERS, [])


def test_the_card_shows_the_forms_answers_and_serves_its_file_as_a_download(desk, outsider, rita):
    typed = {f"answers.{key}": answer for key, answer in SAID.items()}
    assert "Thank you" in send_form(outsider, files={"answers.letter": LETTER}, **typed).text
    assert only(desk).answers == people.ANSWERS | SAID | {"letter": "Letter.html"}
    card = rita.open(f"/app/applications/{only(desk).id}")
    assert "Why us? Zebras. <b>Truly</b>" in card.text and "<b>Truly" not in card.html
    file = card.follow("Download Letter.html").response
    assert (file.content, file.headers["content-type"]) == (LETTER[1], "application/octet-stream")
    assert file.headers["content-disposition"].startswith("attachment")
    assert outsider.open(file.url.path).path == "/sign-in"


def test_a_refused_form_keeps_a_long_answer_and_remembers_the_file(desk, outsider):
    essay = "A line.\n" * 1_500
    refused = send_form(outsider, files={"answers.letter": LETTER}, **{"answers.why": essay})
    assert (
        refused.status == 422
        and "Why us? (optional): Use 10,000 characters at most" in refused.text
    )
    assert refused.value("answers.why") == essay
    again = send_form(outsider, **{"with_file.letter": refused.value("with_file.letter")})
    assert again.status == 422 and "Choose the file again" in again.text


@pytest.mark.parametrize("size", [MAX_ATTACHMENT_BYTES + 1, 30 * 2**20])
def test_a_file_over_the_stated_limit_is_refused_and_the_answers_are_kept(outsider, size):
    assert "up to 5 MB" in outsider.open("/jobs/developer").text
    files = {"answers.letter": ("big.pdf", b"x" * size)}
    refused = send_form(outsider, files=files, **{"answers.why": "Zebras."})
    assert refused.status == 413 and "over 5 MB" in refused.text
    assert refused.value("answers.why") == "Zebras."


def test_the_api_names_every_answer_at_fault(desk):
    desk.put_role(questions=[question | {"required": True} for question in QUESTIONS[2:]])
    refused = post(api(desk), portfolio="data:text/html,hello", days="Any", years="some")
    assert refused.status_code == 422
    at_fault = {"answers.years", "answers.portfolio", "answers.phone", "answers.letter"}
    assert refused.json()["errors"].keys() == at_fault


def test_the_api_takes_a_file_gives_it_back_and_replaces_it(desk):
    http = api(desk)
    accepted = post(http, LETTER, **SAID).json()
    assert accepted.keys() == {"id"}
    here = f"/api/v1/applications/{accepted['id']}"
    first = http.get(here).json()["question_answers"][-1]["file_id"]
    as_given = {"answers": json.dumps(http.get(here).json()["answers"])}
    assert http.post(f"{here}/amend", data=as_given).json()["submissions"] == []
    seen = http.post(f"{here}/amend", files={"answers.letter": ("new.txt", b"New")}).json()
    assert seen["answers"] == people.ANSWERS | SAID | {"letter": "new.txt"}
    assert http.get(f"{here}/files/{seen['question_answers'][-1]['file_id']}").content == b"New"
    assert http.get(f"{here}/files/{first}").content == LETTER[1]
    assert http.get(f"/api/v1/applications/{desk.apply()}/files/{first}").status_code == 404


def test_neither_model_is_told_an_answer(desk):
    id = desk.apply(answers=SAID | {"letter": Attached("zebra.txt", b"Zebra")}, settle=False)
    desk.settle()
    sent = str(providers.model_server().requests[-1])
    told = disclosure.in_full(desk.get(id), desk.ask(rows.role, "developer").file.zone)
    assert "Skill python" in sent and told["rules"]
    assert "zebra" not in f"{sent} {told}".lower()


def test_an_answer_does_not_become_a_rules_when_its_key_does(desk):
    id = desk.apply(answers={"notice": "12"})
    desk.put_role(rules=[{"key": "notice", "question": "Weeks of notice?", "at_most": 4}])
    desk.settle()
    assert (desk.get(id).rules, desk.get(id).route) == ([], "review")


def test_correcting_an_answer_keeps_the_score_and_the_earlier_answer(desk, outsider):
    id = desk.apply(answers=SAID | {"letter": Attached(*LETTER)})
    before = desk.get(id)
    changes = {"answers.phone": "020 7946 0958", "answers.why": "", "without_file.letter": "yes"}
    assert "are saved" in own_page(desk, outsider, id).press("Save my changes", changes).text
    desk.settle()
    seen = desk.get(id)
    assert [one.key for one in seen.question_answers] == ["portfolio", "phone", "days"]
    assert seen.submissions[0].question_answers == before.question_answers
    assert (seen.total, seen.flags, len(desk.asked)) == (before.total, before.flags, 1)
    assert seen.revision > before.revision


def test_a_file_field_that_is_left_empty_keeps_the_file(desk, outsider):
    id = desk.apply(answers={"letter": Attached(*LETTER)})
    part = 'Content-Disposition: form-data; name="answers.letter"; filename=""'
    sent = outsider.http.post(
        f"{own_page(desk, outsider, id).path}/amend",
        content=f"--b\r\n{part}\r\n\r\n\r\n--b--\r\n",
        headers={"Content-Type": "multipart/form-data; boundary=b"},
    )
    assert "what we already have" in Page(outsider, sent).text
    assert desk.get(id).answers["letter"] == "Letter.html"


def test_answers_stay_under_the_words_that_were_asked(desk, outsider, rita):
    id = desk.apply(answers=SAID)
    days = QUESTIONS[4] | {"options": ["Mondays", "Fridays"]}
    desk.put_role(questions=[QUESTIONS[0], QUESTIONS[1] | {"question": "Why not?"}, days])
    own_page(desk, outsider, id).press("Save my changes", {"answers.notice": "None"})
    desk.do(amendments.amend, id, answers={"why": SAID["why"]})
    card = rita.open(f"/app/applications/{id}").text
    assert "Your notice period None Why us? Zebras." in card and "Which days? Any" in card
    assert "Portfolio link https://example.org/zebra" in card


def test_a_repeat_with_another_file_is_kept_beside_and_the_same_one_is_not(desk, rita):
    first = {"email": "ada@example.org", "cv": Upload("cv.txt", people.cv(people.REVIEW))}
    for data in (b"One", b"One", b"Two", b"Two"):
        id = desk.apply(**first, answers={"letter": Attached("letter.txt", data)})
    assert len(desk.get(id).submissions) == 1
    downloads = rita.open(f"/app/applications/{id}").all("a", "Download letter.txt")
    assert [rita.http.get(a.attributes["href"]).content for a in downloads] == [b"One", b"Two"]


def test_a_sheet_brings_answers_and_files_and_may_lack_a_required_one(desk, rita):
    desk.put_role(questions=[question | {"required": True} for question in QUESTIONS])
    lines = ["name,email,cv,right_to_work,years,salary,Why us?,letter"]
    lines += ['Ada,a@example.org,cv.txt,yes,5,1,"One\nTwo",in/Letter.html']
    lines += ["Ben,b@example.org,cv.txt,yes,5,1,,"]
    files = [("file", ("s.csv", "\n".join(lines))), ("cvs", ("cv.txt", b"CV")), ("cvs", LETTER)]
    form = {"csrf": rita.open("/app/roles/developer/import").value("csrf")}
    for said in ("Imported 2 applications.", "2 were already there."):
        done = rita.http.post("/app/roles/developer/import", data=form, files=files)
        assert said in Page(rita, done).text
    id = desk.ask(
        lambda tx: tx.exec(select(ApplicationRow.id).where(ApplicationRow.name == "Ada")).one()
    )
    why, letter = desk.get(id).question_answers
    assert why.answer == "One\nTwo" and not desk.get(id).submissions
    assert desk.ask(timeline.attachment, id, letter.file_id) == LETTER


def test_a_row_whose_file_has_other_bytes_differs(desk):
    cv = Upload("cv.txt", b"CV")
    desk.apply(name="Ada", email="a@example.org", cv=cv, answers={"letter": Attached("l", b"1")})
    data = b"name,email,cv,right_to_work,years,salary,letter\nAda,a@example.org,c,yes,5,50000,l"
    role = desk.ask(rows.role, "developer").file
    read = sheet.read(data, role, lambda *_: None, open_file=lambda name: Attached(name, b"2"))
    (known,) = desk.ask(importing.already_there, "developer", read, lambda _: cv)
    assert (known.differs, known.is_kept_beside) == (["letter"], True)


def test_the_csv_has_the_answers_and_no_formula(desk):
    said = {"notice": "=1+1", "phone": "+44 20 7946 0958", "why": "Dear all,\n\n- One"}
    desk.apply(answers=said, source="@cmd")
    (line,) = csv.DictReader(io.StringIO(desk.ask(spreadsheet, "developer").decode("utf-8-sig")))
    assert (line["answer_notice"], line["asked_notice"]) == ("'=1+1", "Your notice period")
    assert (line["answer_phone"], line["source"]) == ("'+44 20 7946 0958", "'@cmd")
    assert line["answer_why"] == "Dear all,\n\n'- One"


@pytest.mark.both_engines
def test_the_export_holds_every_file_and_erasure_leaves_none(desk):
    id = desk.apply(answers=SAID | {"letter": Attached("../letter.txt", b"One")})
    desk.do(amendments.amend, id, answers={"letter": Attached("letter.txt", b"Two")})
    other = desk.apply(answers={"letter": Attached("letter.txt", b"One")})
    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export.export_application, id)))
    (record,) = json.loads(archive.read("data.json"))["applications"]
    assert record["answers"]["why"] == SAID["why"]
    assert [archive.read(one["path"]) for one in record["attachments"]] == [b"One", b"Two"]
    assert desk.do(erasure.erase_application, id, by="Rita").rows["attachment"] == 2
    assert desk.ask(lambda tx: tx.exec(select(Attachment.application_id)).all()) == [other]
