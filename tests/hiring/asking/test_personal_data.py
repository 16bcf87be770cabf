import io
import json
import re
import zipfile

import pytest
from sqlmodel import select

from shortlist.cv.upload import Upload
from shortlist.engine.errors import NotFound
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import Cv
from shortlist.hiring.asking.assistant import ASSISTANT
from shortlist.hiring.asking.tables import Conversation, ConversationMention, Turn
from shortlist.hiring.privacy import erasure, purge
from shortlist.hiring.privacy.export import export_application
from shortlist.hiring.reports.report import report
from shortlist.hiring.review import interventions
from shortlist.hiring.role_changes import ending
from tests.hiring.asking.script import at_place, on_named, question, say, shown, told, use
from tests.support import people
from tests.support.disk import bytes_on_disk

CV = """Zelda Quillfeather
zelda@example.org | +44 7700 900456 | 14 Marigold Lane, Leeds LS6 2AB
Nationality: Ruritanian
Skill python is at level 4 says Zelda Quillfeather, see https://zelda.example/work
Skill data is at level 5 after tuning MARKERBASE
Skill web is at level 4"""
ZELDA = {
    "name": "Zelda Quillfeather",
    "email": "zelda@example.org",
    "cv": Upload("z.txt", CV.encode()),
}


def nothing_is_left(desk):
    tables = (Conversation, Turn, ConversationMention)
    return not any(desk.ask(lambda tx, t=table: tx.exec(select(t)).all()) for table in tables)


def erase(desk, id):
    return desk.do(erasure.erase_application, id, by="Rita Reviewer")


def test_no_tool_tells_the_model_who_someone_is_yet_the_reviewer_reads_it_all(desk, talk, script):
    desk.put_role(slug="earlier-role", title="Earlier Role")
    desk.decide(desk.apply(role="earlier-role", **ZELDA), "decline", note="RECALLED")
    id = desk.apply(**ZELDA)
    desk.do(interventions.add_note, id, "NOTED: her sister Griselda rang.", by="Rita Reviewer")
    desk.do(lambda tx: setattr(tx.get(Cv, rows.application(tx, id).cv_id), "hidden", "CONCEALED"))

    turn = talk.ask(
        f"Why did zelda quillfeather ({id}, ZELDA@example.org, 07700 900456) get that? "
        f"She lives at 14 Marigold Lane, Leeds LS6 2AB. See {desk.reviewer.id}",
        on_named("explain"),
        use("search", cv_words=["python"]),
        use("preview_rubric", invite_at=13),
        say("[#1] wrote Python."),
    )

    assert "Skill python is at level 4 says [name], see [link]" in script.sent
    secrets = "zelda|quillfeather|7700|marigold|ls6|noted|concealed|recalled|earlier|rita"
    assert re.findall(secrets, script.sent, re.I) == []
    assert turn.answer == "Zelda Quillfeather wrote Python."
    assert "says Zelda Quillfeather" in turn.cards[0].scores[0].quote


def test_a_search_cannot_find_what_masking_hides(desk, talk):
    id = desk.apply(**ZELDA)

    for word, found in (("Ruritanian", []), ("Quillfeather", []), ("markerbase", [id])):
        assert shown(talk.ask("Who says that?", use("search", cv_words=[word]))) == found


def test_no_cv_text_is_sent_or_searched_for_someone_who_asked_for_a_person_only(desk, talk, script):
    desk.apply(**ZELDA, person_only=True)

    search = talk.ask("Who has tuned anything?", use("search", cv_words=["tuning"]))
    talk.ask("Explain Zelda", on_named("explain"))

    assert shown(search) == [] and "review by a person only" in search.cards[0].notes[-1]
    assert not {"evidence", "rules", "scores"} & told(talk.last).keys()
    assert "Skill" not in script.sent


def test_a_name_that_fits_two_people_is_a_question_back_with_no_call(desk, talk, script):
    first = desk.apply(name="Priya Shah")
    desk.outage("1m")
    second = desk.apply(name="Priya Nair")

    turn = talk.ask("Invite Priya")

    assert (turn.answer, script.requests) == ("That name fits 2 people. Which do you mean?", [])
    assert shown(turn) == [first, second]
    talk.ask("The second one", at_place(2, "propose_verdict", decision="invite"))
    assert talk.read().proposal.applicant.id == second and "Priya" not in script.sent


def test_someone_who_applied_for_another_role_is_neither_sent_nor_acted_on(desk, talk, script):
    desk.put_role(slug="designer", title="Designer")
    desk.apply(role="designer", **ZELDA)

    assert "conversation about Designer" in talk.ask("Invite Zelda").answer
    talk.ask("Who is there, then?")
    assert question(talk.last) == "Who is there, then?" and "Zelda" not in script.sent


@pytest.mark.parametrize("how", ["listed", "named", "named before she applied", "one of many"])
def test_erasure_takes_every_conversation_that_showed_or_named_the_person(desk, talk, how):
    if how == "named before she applied":
        talk.ask("Is there any word from Zelda Quillfeather?")
    for number in range(8 * (how == "one of many")):
        desk.apply(name=f"Zelda Other{number}", settle=False)
    desk.outage("1m")
    id = desk.apply(**ZELDA, settle=how == "listed")
    if how == "listed":
        talk.ask("Who is there?", use("search"), at_place(1, "explain"))
    elif how != "named before she applied":
        talk.ask("Is Zelda there?")

    assert erase(desk, id).rows["conversation"] == 1

    assert nothing_is_left(desk)
    if desk.database.is_sqlite:
        assert desk.database.empty_journal()
        held = bytes_on_disk(desk.database.settings.folder.iterdir())
        assert b"Quillfeather" not in held and b"MARKERBASE" not in held


def test_erasure_leaves_a_conversation_about_someone_else(desk, talk):
    id, _ = desk.apply(**ZELDA), desk.apply(name="Zelda Marsh")
    talk.ask("Open Zelda Marsh", on_named("open"))

    erase(desk, id)

    assert talk.read().turns[0].named[0].name == "Zelda Marsh"


@pytest.mark.both_engines
def test_a_step_that_ends_after_an_erasure_brings_nothing_back_and_keeps_its_cost(desk, talk):
    id, other = desk.apply(**ZELDA), desk.apply()
    talk.put("Who is there?", use("search"))
    call = desk.do(ASSISTANT.begin_call, talk.id)
    desk.do(ASSISTANT.finish_call, call, talk.reply(call))
    late_results = desk.ask(ASSISTANT.use_tools, talk.id)
    erase(desk, id)
    desk.do(ASSISTANT.keep_results, late_results)
    talk.work()
    assert shown(talk.read().turns[0]) == [other]

    talk.put("And now?")
    late_call = desk.do(ASSISTANT.begin_call, talk.id)
    erase(desk, other)
    desk.do(ASSISTANT.finish_call, late_call, talk.reply(late_call))

    assert nothing_is_left(desk)
    assert desk.ask(report, "developer").asking_cost_usd == pytest.approx(3 * 0.005)


def test_a_roles_retention_takes_its_conversations(desk, talk):
    desk.put_role(timing={"keep_for": "1d"})
    desk.apply()
    talk.ask("Who is there?", use("search"))
    desk.do(ending.close, "developer", by="Rita Reviewer")
    desk.outage("1d")

    desk.do(purge.erase_some, "developer")

    assert nothing_is_left(desk)


def test_a_conversation_is_forgotten_a_week_after_its_last_question(desk, talk):
    for question_asked in ("One", "Two", "Three"):
        talk.ask(question_asked)
        desk.outage("6d")
        desk.do(ASSISTANT.forget, talk.id)
    assert [turn.question for turn in talk.read().turns] == ["Two", "Three"]

    desk.outage("1d")
    desk.do(ASSISTANT.forget, talk.id)

    assert nothing_is_left(desk)
    with pytest.raises(NotFound):
        talk.read()


def test_an_export_holds_what_was_said_of_the_person_and_names_nobody_else(desk, talk):
    id, _ = desk.apply(**ZELDA), desk.apply(people.REVIEW, name="Tom Okafor")
    talk.ask("Compare Zelda and Okafor", say("[#1] is ahead of [#2]."))

    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export_application, id)))

    [remark] = json.loads(archive.read("data.json"))["applications"][0]["conversations"]
    assert remark["answer"] == "Zelda Quillfeather is ahead of #2."
    assert b"Okafor" not in archive.read("data.json")
