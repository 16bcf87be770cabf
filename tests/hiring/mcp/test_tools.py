"""Ask's tools over /mcp, used by the `mcp` library's own client."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import func, select

from shortlist import backups
from shortlist.cv.upload import Upload
from shortlist.engine import tokens
from shortlist.engine.conversation.toolbox import MOST_PROPOSALS_WAITING, Caller
from shortlist.engine.conversation.tools import definitions
from shortlist.hiring.admin import restoring
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.asking.tables import Conversation, ConversationMention
from shortlist.hiring.asking.toolbox import TOOLBOX
from shortlist.hiring.asking.tools import TOOLS
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.hiring.offers.steps import MESSAGE, offer
from tests.hiring.team.conftest import Colleague
from tests.support import people
from tests.support.visitor import Visitor

READING = ["search", "next_page", "open", "explain", "compare", "figures"]


def refs(assistant, **filters):
    return [row["ref"] for row in assistant.use("search", **filters)["list"]]


def propose(assistant, ref, decision="invite", **more):
    return assistant.use("propose_verdict", ref=ref, decision=decision, **more)["confirm_at"]


def count(desk, table):
    return desk.ask(lambda tx: tx.exec(select(func.count()).select_from(table)).one())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_every_tool_is_asks_own_and_none_gives_an_id_a_name_or_an_address(desk, connect, mode):
    cv = people.cv(16, "Zelda Quill, zelda@example.org, +44 20 7946 0958, knows Kafka")
    form = {"name": "Zelda Quill", "email": "zelda@example.org"}
    desk.apply(cv=Upload("cv.txt", cv), **form), desk.apply(14)
    assistant = connect(mode=mode)

    listed = assistant.tools()
    for tool in definitions(TOOLS):
        listed[tool.name].input_schema.get("properties", {}).pop("role", None)
        assert listed.pop(tool.name).input_schema == tool.input_schema
    assert not listed
    assert "Kafka" in assistant.use("search", cv_words=["Kafka"])["list"][0]["cv_line"]
    assert refs(assistant, cv_words=["Quill"]) == []
    first, second = refs(assistant, order="highest_total")
    assert assistant.use("explain", ref=first)["evidence"]
    assert assistant.use("compare", refs=[first, second])["by_ref"]
    assert assistant.use("figures")["role"] == "developer"
    assert assistant.use("preview_rubric", invite_at=15)["routes_known_to_change"]
    assistant.use("propose_note", ref=first, note="Call back.")
    assistant.use("propose_extension", ref=first, length="1d")
    propose(assistant, first)
    desk.decide(
        desk.ask(lambda tx: tx.exec(select(ConversationMention)).first()).application_id, "hire"
    )
    assert "has changed" in assistant.refused("propose_verdict", ref=first, decision="invite")

    assert not re.search(r"(?i)zelda|quill|\bada\b|rita|@|7946|[0-9a-f]{20}", assistant.received)


@pytest.mark.both_engines
def test_several_proposals_wait_and_each_goes_only_on_its_own_confirm(desk, rita, connect):
    ids = [desk.apply(total) for total in (17, 16, 15)]
    assistant = connect()
    listed = refs(assistant, order="highest_total")
    links = [propose(assistant, ref, note=f"Beats [#{listed[2]}].") for ref in listed[:2]]
    desk.wait("5m")
    assert [desk.row(id).stage for id in ids] == ["review"] * 3

    page, other_tab = rita.open(links[1]), rita.open(links[1])
    assert "Invite Ada Number2?" in page.text and "Beats Ada Number3." in page.text
    assert not page.all("button", "Ask")
    assert "Confirmed by Rita Reviewer." in page.press("Confirm").text
    assert "no longer waiting" in other_tab.press("Confirm").text
    assert "Dismissed" in rita.open(links[0]).press("Dismiss").text
    assert [desk.row(id).stage for id in ids] == ["review", "inviting", "review"]
    assert len(desk.get(ids[1]).verdicts) == 1


def test_no_token_other_person_or_late_tap_confirms(desk, rita, connect):
    id, assistant = desk.apply(), connect()
    link = propose(assistant, refs(assistant)[0])
    token = desk.do(tokens.make, desk.reviewer.id, "Script", read_only=False)
    page, bearer = rita.open(link), {"Authorization": f"Bearer {token}"}
    api, stranger = page.path.replace("/app/ask", "/api/v1/conversations"), Visitor(desk.database)

    assert stranger.http.post(f"{api}/turns/1/confirm", headers=bearer).status_code == 403
    asked = stranger.http.post(f"{api}/questions", headers=bearer, json={"question": "Yes"})
    assert asked.status_code == 409
    sent = stranger.http.post(f"{page.path}/confirm", headers=bearer, data={"turn": 1})
    assert sent.status_code == 403
    assert "Ada" not in stranger.http.get(link, headers=bearer).text
    assert Colleague(desk, "Kim", "owner").open(link).status == 404
    desk.outage("11m")
    assert "expired" in page.press("Confirm").text
    assert desk.row(id).stage == "review"


def test_a_proposal_that_a_colleague_overtakes_does_nothing(desk, rita, connect):
    id, assistant = desk.apply(), connect()
    page = rita.open(propose(assistant, refs(assistant)[0]))
    desk.decide(id, "decline")

    assert "Nothing was done" in page.press("Confirm").text
    assert desk.row(id).stage == "declining"


def test_the_cursor_and_filters_are_kept_on_the_server_and_old_refs_are_refused(desk, connect):
    for _ in range(9):
        desk.apply(settle=False)
    assistant = connect()
    assert "Search again" in assistant.refused("next_page")
    [old, *_] = refs(assistant, stages=["screening"])

    [last] = assistant.use("next_page")["list"]
    assert "has been replaced. Search again" in assistant.refused("open", ref=old)
    for invented in (1, last["ref"] + 1):
        assert "No applicant has that ref. Search again" in assistant.refused("open", ref=invented)
    assert "ref" in assistant.refused("open", ref="Ada")
    assert "The tools are" in assistant.refused("confirm")
    assert assistant.use("search", refine=True, order="newest")["count"] == 9
    assert (count(desk, Conversation), count(desk, ConversationMention)) == (1, 8)


def test_no_ref_is_given_twice_across_clients_an_erasure_or_a_restore(desk, connect, tmp_path):
    gone, _ = desk.apply(), desk.apply()
    one, other = connect(), connect()
    given = [*refs(one), *refs(other, order="newest")]
    assert "Search again" in other.refused("open", ref=given[0])
    assert one.use("open", ref=given[0])["ref"] == given[0]

    desk.do(erasure.erase_application, gone, by="Rita")
    assert "Search again" in one.refused("open", ref=given[0])
    backups.take(desk.database, tmp_path / "backup.db")
    given += refs(one)
    with (
        backups.opened(desk.database.settings, tmp_path / "backup.db") as (source, label),
        source.read() as old,
        desk.database.write() as tx,
    ):
        backups.replace_rows(old.connection(), tx.connection())
        restoring.wake_everything(tx, label.taken_at)
    given += refs(one)

    assert len(set(given)) == len(given) == 6


@pytest.mark.both_engines
@pytest.mark.long
def test_searches_at_the_same_moment_share_no_ref(desk):
    desk.apply(settle=False), desk.apply(settle=False)

    def search(number):
        caller = Caller(desk.reviewer.id, str(number % 3), read_only=False)
        return re.findall(r'"ref": ?(\d+)', TOOLBOX.call(desk.database, caller, "search", {}))

    with ThreadPoolExecutor(6) as pool:
        given = [ref for found in pool.map(search, range(12)) for ref in found]
    assert (len(set(given)), count(desk, Conversation)) == (24, 3)


def test_erasure_takes_the_proposal_the_refs_and_a_search_for_the_name(desk, rita, connect):
    gone, _ = desk.apply(17, name="Zelda Quill"), desk.apply(15)
    assistant = connect()
    links = [propose(assistant, ref) for ref in refs(assistant, order="highest_total")]
    refs(connect(), cv_words=["Zelda Quill"])
    desk.do(erasure.erase_application, gone, by="Rita")

    assert [rita.open(link).status for link in links] == [404, 200]
    assert count(desk, Conversation) == 1


def test_with_several_roles_a_search_names_one_and_figures_leave_the_list_alone(desk, connect):
    desk.put_role(slug="designer", title="Product designer")
    desk.apply(), desk.apply(role="designer")
    assistant = connect()

    assert "designer (Product designer), developer" in assistant.refused("search")
    [ref] = refs(assistant, role="designer")
    assert assistant.use("figures", role="developer")["role"] == "developer"
    assert assistant.use("open", ref=ref)["stage"] == "review"
    assert assistant.use("search", refine=True)["role"] == "designer"
    refs(assistant, role="developer")
    assert "Search again" in assistant.refused("open", ref=ref)


def test_a_read_only_token_and_an_interviewer_get_only_what_they_may_use(desk, connect):
    desk.put_role(slug="designer", title="Product designer")
    id, _ = desk.apply(), desk.apply(role="designer")
    kim = Colleague(desk, "Kim", "interviewer", "developer")
    reader, interviewer = connect(read_only=True), connect(kim.person)

    assert list(reader.tools()) == [*READING, "preview_rubric"]
    [ref] = refs(reader, role="developer")
    assert "read-only" in reader.refused("propose_note", ref=ref, note="No.")

    assert list(interviewer.tools()) == [*READING, "propose_note"]
    [ref] = refs(interviewer)
    assert "Say which role" in interviewer.refused("search", role="designer")
    assert "may not" in interviewer.refused("propose_verdict", ref=ref, decision="hire")
    kim.open(interviewer.use("propose_note", ref=ref, note="Good.")["confirm_at"]).press("Confirm")
    assert "Good." in desk.ask(timeline, id).model_dump_json()
    assert "designer" not in interviewer.received


def test_no_line_goes_of_a_cv_that_only_people_may_read(desk, connect):
    desk.apply(person_only=True)
    assistant = connect()
    assistant.use("explain", ref=refs(assistant)[0])
    assert refs(assistant, cv_words=["python"]) == []

    fields = people.role(slug="designer")
    del fields["rubric"]
    desk.do(editing.apply, role_file.from_fields(fields), by="Rita")
    desk.apply(role="designer")
    assistant.use("explain", ref=refs(assistant, role="designer")[0])
    assert assistant.refused("search", role="designer", cv_words=["python"])
    assert "is at level" not in assistant.received


@pytest.mark.long
def test_only_so_many_proposals_wait(desk, connect):
    desk.apply()
    assistant = connect()
    [ref] = refs(assistant)
    for _ in range(MOST_PROPOSALS_WAITING):
        propose(assistant, ref)

    assert "are waiting" in assistant.refused("propose_verdict", ref=ref, decision="invite")
    desk.outage("11m")
    assert propose(assistant, ref)


def test_it_takes_a_token_that_is_in_force_and_neither_a_cookie_nor_another_site(desk, rita):
    token = desk.do(tokens.make, desk.reviewer.id, "Assistant", read_only=False)
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}

    def status(**headers):
        return rita.http.post("/mcp", json=ping, headers=headers).status_code

    bearer = {"Authorization": f"Bearer {token}"}
    assert (status(**bearer), status(), status(**bearer, Origin="http://x.test")) == (200, 401, 403)
    assert rita.http.get("/mcp", headers=bearer, follow_redirects=False).status_code == 405
    too_large = rita.http.post("/mcp", json=ping | {"params": "x" * 2**21}, headers=bearer)
    assert (too_large.status_code, too_large.json()["status"]) == (413, 413)
    assert rita.http.post("/mcp", json=ping).json()["detail"] == "Send a token."
    desk.do(tokens.revoke_all, desk.reviewer.id)
    assert status(**bearer) == 401


def test_an_assistant_cannot_take_its_token_to_the_api(desk, rita, connect):
    id, token = desk.apply(), connect().token
    path, verdict = f"/api/v1/applications/{id}", {"decision": "decline"}
    verdict["revision"] = desk.get(id).revision

    def statuses(secret):
        headers = {"Authorization": f"Bearer {secret}"}
        read = rita.http.get(path, headers=headers)
        decided = rita.http.post(f"{path}/verdict", json=verdict, headers=headers)
        return read.status_code, decided.status_code

    assert statuses(token) == (403, 403)
    assert statuses(token.replace(tokens.ASSISTANT_PREFIX, "sl_")) == (401, 401)
    assert desk.get(id).stage == "review"
    assert statuses(desk.do(tokens.make, desk.reviewer.id, "Script", read_only=False)) == (200, 202)


def test_an_interviewer_is_told_nothing_of_an_offers_terms(desk, connect):
    offer(desk, desk.apply())
    desk.wait("15m")
    interviewer = connect(Colleague(desk, "Kim", "interviewer", "developer").person)
    [ref] = refs(interviewer)
    interviewer.use("open", ref=ref)

    assert "offered" in interviewer.received
    assert [term for term in (MESSAGE, "61,750", "Contract") if term in interviewer.received] == []


@pytest.mark.parametrize(
    ("tool", "arguments", "consequence"),
    [
        ("propose_extension", {"length": "1d"}, "No mail is sent."),
        ("propose_verdict", {"decision": "decline"}, "This withdraws their offer."),
    ],
)
def test_a_proposal_says_what_it_does_to_an_offer(desk, connect, tool, arguments, consequence):
    offer(desk, desk.apply())
    desk.wait("15m")
    assistant = connect()
    [ref] = refs(assistant)
    link = assistant.use(tool, ref=ref, **arguments)["confirm_at"]

    assert consequence in Visitor(desk.database).sign_in(desk.reviewer).open(link).text


def test_a_search_takes_every_stage_and_a_refusal_names_only_what_can_be_proposed(desk, connect):
    offer(desk, desk.apply())
    desk.wait("15m")
    assistant = connect()
    [ref] = refs(assistant, stages=list(Stage))

    assert assistant.refused("propose_verdict", ref=ref, decision="hire").endswith("are: decline.")
