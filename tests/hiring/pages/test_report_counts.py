"""The report counts everyone once, and counts only what happened."""

from shortlist.hiring.intake import applying
from shortlist.hiring.reports.report import report
from shortlist.hiring.review import interventions
from tests.hiring.pages import scene
from tests.support import people
from tests.support.visitor import Visitor


def test_with_no_mail_server_nobody_has_heard(make_desk):
    desk = make_desk(smtp_url=None)
    desk.apply(people.INVITE)

    page = Visitor(desk.database).sign_in(desk.reviewer).open("/app/roles/developer/report")

    assert "Heard in time 0 of 1 no mail is being sent" in page.text


def test_a_bounced_invite_a_direct_hire_and_a_withdrawal_each_have_a_line(desk):
    bounced, hired, withdrew = desk.apply(people.INVITE), desk.apply(people.DECLINE), desk.apply()
    scene.set_mail(desk, bounced, "invite", "bounced")
    desk.decide(hired, "hire")
    desk.do(interventions.withdraw, withdrew, by="Rita")

    found = desk.ask(report, "developer")

    answers = found.answers
    assert (answers.in_time, answers.not_delivered, answers.ended_without_mail) == (0, 1, 2)
    assert (found.funnel["Invited"], found.funnel["Hired"]) == (1, 1)
    assert found.hired_without_interview == 1
    [version] = found.agreement
    assert (version.proposals, version.invited_against_route) == (1, 1)


def test_someone_who_was_never_asked_has_not_met_the_rules(desk):
    desk.apply()
    person = {"name": "Ben Roth", "email": "ben@example.org", "answers": {"years": 9}}
    desk.do(applying.apply, "developer", **person, cv=None, imported_by="Rita")
    desk.settle()

    funnel = desk.ask(report, "developer").funnel

    assert (funnel["Applied"], funnel["Met the rules"]) == (2, 1)
