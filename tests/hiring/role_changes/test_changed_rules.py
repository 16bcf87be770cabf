"""An edit to a role never changes what someone answered, and never invites anyone."""

from shortlist.hiring.intake import amendments
from shortlist.hiring.reports.report import report
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.hiring.pages import scene
from tests.support import people
from tests.support.visitor import Visitor

RIGHT, YEARS, SALARY = people.role()["rules"]
REWRITTEN = {"key": "may_work", "question": "Do you have the right to work here?", "equals": True}


def page(desk, path):
    return Visitor(desk.database).sign_in(desk.reviewer).open(path).text


def preview(desk, **changes):
    return desk.ask(editing.preview, role_file.from_fields(people.role(**changes)))


def test_someone_who_answered_no_to_a_rule_that_is_rewritten_is_named_and_not_proposed(desk):
    id = desk.apply(people.INVITE, answers={"right_to_work": False})
    rules = [REWRITTEN, YEARS, SALARY]

    [change] = preview(desk, rules=rules).route_changes
    desk.put_role(rules=rules)
    desk.settle()

    assert (change.id, change.before, change.after) == (id, "decline", None)
    one = desk.get(id)
    assert (one.route, one.total, one.not_asked) == ("review", 20, [REWRITTEN["question"]])
    text = page(desk, f"/app/applications/{id}")
    assert "right to work here?Not asked" in text and "May you work in the UK? No" in text
    assert desk.ask(report, "developer").funnel["Met the rules"] == 0

    desk.do(amendments.amend, id, answers={"may_work": "yes"})
    desk.settle()
    assert (desk.get(id).route, desk.get(id).not_asked) == ("invite", [])


def test_a_number_is_no_answer_to_a_rule_that_has_become_yes_or_no(desk):
    id = desk.apply(people.INVITE, answers={"years": 1})
    asks = {"key": "years", "question": "Have you been paid to write software?", "equals": True}

    said = " ".join(desk.put_role(rules=[RIGHT, asks, SALARY]).warnings)
    assert "will count as answers" not in said
    desk.settle()

    one = desk.get(id)
    assert [rule.key for rule in one.rules] == ["right_to_work", "salary"]
    assert (one.route, one.not_asked) == ("review", [asks["question"]])
    own = Visitor(desk.database).open(scene.link(desk, "status", id))
    assert f"{YEARS['question']} 1" in own.text and own.value("shown.years") == ""

    own.press("Save my changes", {"answers.years": "Yes"})
    assert desk.row(id).answers["years"] is True


def test_a_rule_that_is_reworded_and_reversed_needs_a_key_of_its_own(desk):
    id = desk.apply()
    editor = Visitor(desk.database).sign_in(desk.reviewer).open("/app/roles/developer/edit")
    visa = {"rules[1].question": "Do you need a visa?", "rules[1].test": "no"}

    refused = editor.press("Save changes", visa)
    assert "would count the other way round" in refused.text

    refused.press("Save changes", {"rules[1].key": ""}).press("Save")
    desk.settle()
    assert (desk.get(id).route, desk.get(id).not_asked) == ("review", ["Do you need a visa?"])


def test_an_answer_stays_under_the_words_that_it_was_given_to(desk):
    id = desk.apply()
    desk.put_role(rules=[RIGHT | {"question": "May you work in Germany?"}, YEARS, SALARY])
    desk.apply(email=desk.row(id).email, answers={"right_to_work": False})

    assert desk.get(id).rules[0].question == RIGHT["question"]
    assert "May you work in Germany? No;" in page(desk, f"/app/applications/{id}")


def test_a_rule_that_is_only_added_shows_as_not_asked_and_changes_no_proposal(desk):
    desk.put_role(confirm_invites=True)
    id = desk.apply(people.INVITE)

    made = desk.put_role(confirm_invites=True, rules=[RIGHT, YEARS, SALARY, REWRITTEN])

    assert made.rescore_count == 0
    assert (desk.get(id).route, desk.get(id).not_asked) == ("invite", [REWRITTEN["question"]])


def test_the_preview_names_those_whose_proposal_waits_on_a_new_score(desk):
    id = desk.apply()

    assert [one.id for one in preview(desk, sixth=True).may_change] == [id]


def test_lowering_the_threshold_does_not_invite_someone_whose_first_score_is_pending(desk):
    id = desk.apply(people.REVIEW, settle=False)
    desk.check(id)
    with desk.scoring(id):
        desk.put_role(rubric={"invite_at": 14})
    desk.settle()

    assert (desk.get(id).stage, desk.get(id).route) == ("review", "invite")
    assert desk.kinds(id) == ["receipt"]
