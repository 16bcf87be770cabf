from email import message_from_bytes, policy

import pytest
from sqlmodel import select

from shortlist.cv.reading import Problem, Reading
from shortlist.engine.erasures import Tombstone
from shortlist.engine.reviewers import Kind
from shortlist.hiring.admin import restoring
from shortlist.hiring.intake import arrivals
from shortlist.hiring.mailbox import processing
from shortlist.hiring.privacy import erasure, purge
from shortlist.hiring.replies_and_cvs.tables import Arrival
from shortlist.hiring.review import listing
from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.team import members
from tests.cv.files import zipped
from tests.hiring.mailbox.mails import actions, cv, take, written

GRACE = "Grace Hopper <gh@home.example>"
COLLEAGUE = "Sam Smith <sam@example.com>"
FORWARD = f"Worth a look.\n\n---------- Forwarded message ---------\nFrom: {GRACE}\nDate: Mon\n\nHi"
BARE = {"cv.txt": cv(email="")}


def waiting(desk):
    return desk.ask(lambda tx: tx.exec(select(Arrival)).all())


def enclosed(raw):
    outer = message_from_bytes(written(COLLEAGUE), policy=policy.default)
    outer.add_attachment(message_from_bytes(raw, policy=policy.default))
    return outer.as_bytes()


@pytest.mark.parametrize(
    ("raw", "email"),
    [
        (
            written(GRACE, files={"cover letter.txt": b"Dear all", "gh.txt": cv()}),
            "gh@home.example",
        ),
        (written("Al Gent <al@agency.example>", files={"gh.txt": cv()}), "grace@example.net"),
        (written(COLLEAGUE, files={"gh.txt": cv()}), "grace@example.net"),
        (written(COLLEAGUE, files=BARE), None),
        (written(GRACE, files={"all.ZIP": zipped(BARE | {"letter.txt": "Hi"})}), "gh@home.example"),
        (written(COLLEAGUE, FORWARD, "Fwd: Hello", files=BARE), "gh@home.example"),
        (enclosed(written(GRACE, files=BARE)), "gh@home.example"),
        (
            written("noreply@board.example", files=BARE, Precedence="bulk", Reply_To=GRACE),
            "gh@home.example",
        ),
    ],
)
def test_a_mailed_cv_is_the_applicants_whoever_passed_it_on(desk, raw, email):
    take(desk, raw)
    assert [(one.name, one.email) for one in waiting(desk)] == [("Grace Hopper", email)]


@pytest.mark.parametrize(
    ("to", "subject", "role"),
    [
        ("jobs+senior@example.com", "Developer", "senior"),
        ("Developer@example.com", "Hello", "developer"),
        ("jobs@example.com", "Application: senior developer", "senior"),
        ("jobs@example.com", "DEVELOPER role", "developer"),
        ("jobs@example.com", "Hello", None),
    ],
)
def test_a_mailed_cv_goes_to_the_role_that_its_address_or_subject_names(desk, to, subject, role):
    desk.put_role(slug="senior", title="Senior developer")
    assert take(desk, written(GRACE, subject=subject, to=to, files=BARE)).role == role


def test_a_cv_that_names_no_role_is_placed_by_a_reviewer_and_keeps_its_letter(desk, rita):
    take(desk, written(GRACE, "I love compilers.", files=BARE))
    (one,) = waiting(desk)
    page = rita.open("/app/attention").follow("Check")
    assert "Nothing was changed" in page.press("Confirm").text

    page.press("Confirm", {f"do.{one.id}": "developer"})
    desk.wait("5d")

    (grace,) = desk.ask(listing.page, "developer", None, 10, None).items
    assert (grace.email, grace.stage, grace.total) == ("gh@home.example", "review", 20)
    assert desk.sent == [] and actions(desk) == []
    assert "I love compilers." in rita.open(f"/app/applications/{grace.id}").text


def test_a_cv_that_nobody_confirms_can_be_erased_and_does_not_stay_for_ever(desk, rita):
    take(desk, written(GRACE, files=BARE))
    take(desk, written("Ben Ito <ben@example.net>", files={"cv.txt": cv("Ben Ito", "")}))
    found = rita.open("/app/privacy").press("Find", email="GH@home.example")
    assert "1 CV that nobody has confirmed" in found.text
    found.press("Erase it all")
    assert [one.name for one in waiting(desk)] == ["Ben Ito"]
    desk.outage("181d")
    desk.do(purge.delete_expired)
    assert waiting(desk) == []


def test_a_restore_does_not_bring_back_a_cv_that_was_confirmed_and_erased_since(desk):
    take(desk, written(GRACE, subject="Developer", files=BARE))
    with desk.database.write() as tx, tx.begin_nested() as since_the_backup:
        (one,) = tx.exec(select(Arrival)).all()
        arrivals.confirm(tx, one.id, "developer", name=one.name, email=one.email, by="Rita")
        erasure.erase_address(tx, one.email, by="Rita")
        erased = set(tx.exec(select(Tombstone.key)))
        since_the_backup.rollback()
    assert len(waiting(desk)) == 1
    desk.do(restoring.erase_again, erased)
    assert waiting(desk) == []


@pytest.mark.parametrize(
    ("kind", "email"),
    [(Kind.INTERVIEWER, "gh@home.example"), (Kind.REVIEWER, "gh@home.example"), (Kind.OWNER, None)],
)
def test_only_an_owners_domain_is_taken_for_the_companys(desk, kind, email):
    roles = [] if kind is Kind.OWNER else ["developer"]
    desk.do(members.add, "Ivy Guest", "ivy@home.example", kind, roles)
    take(desk, written(GRACE, files=BARE))
    take(desk, written("ivy@home.example", files={"cv.txt": cv(email="") + b"\nMore"}))
    assert {one.email for one in waiting(desk)} == {email, None}


def test_a_cv_from_a_colleague_who_once_applied_is_no_reply_of_theirs(desk):
    desk.apply(email="sam@example.com")
    assert take(desk, written(COLLEAGUE, files={"cv.txt": cv()})).outcome == "cv"


@pytest.mark.parametrize(
    "data", [zipped({f"{n}.txt": cv() for n in range(11)}), zipped({"../cv.txt": cv()}), b"PK cut"]
)
def test_an_application_whose_zip_is_not_opened_waits_with_it(desk, data):
    raw = written(GRACE, subject="Developer", files={"all.zip": data})
    processing.take(desk.database, raw, lambda *_: Reading(problem=Problem.DAMAGED))
    (one,) = waiting(desk)
    assert desk.ask(arrivals.file_of, one.id).data == data
    assert (one.name, arrivals.doubt(one)) == ("Grace Hopper", Problem.DAMAGED.message)


@pytest.mark.both_engines
def test_a_later_mail_is_kept_with_its_senders_unconfirmed_cv(desk, rita):
    take(desk, written(GRACE, "Here it is.", "Developer", files=BARE))
    assert take(desk, written(GRACE.upper(), "I can start now.")).outcome == "reply"
    assert take(desk, written("other@home.example", "Buy now.")).outcome == "ignored"
    page = rita.open("/app/roles/developer/add")
    assert "Here it is." in page.text and "I can start now." in page.text
    page.press("Confirm")
    (grace,) = desk.ask(listing.page, "developer", None, 10, "").items
    assert "I can start now." in desk.ask(timeline, grace.id).replies[0].text
