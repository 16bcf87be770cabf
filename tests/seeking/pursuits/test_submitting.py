"""The three channels, and each way in which they fail."""

import asyncio
from email import message_from_bytes, policy

import pytest

from shortlist.engine.errors import Conflict
from shortlist.engine.failures import Failure
from shortlist.seeking.documents.packet import File
from shortlist.seeking.pursuits import proposing, submitting, tracking, views
from shortlist.seeking.pursuits.state import state
from tests.seeking.boards import Job
from tests.seeking.pursuits import employer as site
from tests.seeking.pursuits.pursuer import by_mail
from tests.seeking.seeker import CV
from tests.support import mailbox as smtp


def test_a_mail_is_the_users_and_holds_exactly_what_the_user_approved(make_pursuer):
    ada = make_pursuer(mail_from="Robot <robot@example.org>")
    [id] = ada.begin(by_mail(1, "Développeuse\u2028Bcc: x@example.org"))
    packet = ada.packet(id)

    assert ada.send(id).stage == "submitted"
    [mail] = ada.mailbox.received
    assert (mail.message["From"], mail.message["Reply-To"]) == (
        "Ada Okafor <robot@example.org>",
        "ada@example.org",
    )
    assert (mail.message["Subject"], mail.text.strip()) == (packet.subject, packet.letter.text)
    [cv] = mail.message.iter_attachments()
    assert (cv.get_filename(), cv.get_payload(decode=True)) == ("cv.txt", CV.encode())
    assert b"Shortlist" not in mail.content and "Bcc" not in mail.message


def test_encoded_words_in_a_title_stay_text_in_the_subject(ada):
    title = "Developer =?utf-8?q?a=0D=0AReply-To:_other@example.org=0D=0A=0D=0AOther_words?="
    [id] = ada.begin(by_mail(1, title))

    assert ada.send(id).stage == "submitted"
    [mail] = ada.mailbox.received
    assert title in mail.message["Subject"] and "other@" not in mail.message.get("Reply-To", "")
    assert [cv.get_filename() for cv in mail.message.iter_attachments()] == ["cv.txt"]


def test_a_shortlist_gets_the_answers_and_files(ada):
    asked = [
        {"key": "years", "question": "How many years?", "kind": "number"},
        {"key": "why", "question": "Cover letter", "kind": "long_text"},
        {"key": "sample", "question": "A sample of your work", "kind": "file"},
    ]
    [id] = ada.begin(Job(1, extra={"questions": asked}), on="shortlist")
    ada.edit(id, letter="Hello.", given={"sample": File(filename="a.txt", data=b"Work")})

    assert ada.send(id).stage == "confirmed"
    [posted] = ada.employer.posts
    assert posted.answers == {"years": 4, "why": "Hello."}
    assert (posted.parts["cv"], posted.parts["answers.sample"]) == (CV.encode(), b"Work")


def test_a_form_is_handed_over_and_counts_only_when_the_user_says_so(ada):
    [id] = ada.begin(Job(1))
    assert ada.send(id).stage == "handed_over" and ada.ask(views.funnel)["applied"] == 0
    ada.work(days=30)

    ada.do(tracking.mark, id, "submitted")
    assert ada.ask(views.funnel)["applied"] == 1 and ada.packet(id).letter.file


def test_with_no_mail_server_the_user_gets_the_message_and_it_is_not_counted(make_pursuer):
    ada = make_pursuer(smtp_url=None)
    [id] = ada.begin(by_mail(1))
    assert ada.ask(views.message_to_send, id) is None

    assert ada.send(id).stage == "handed_over" and ada.card(id).pursuit.applied_at is None
    message = message_from_bytes(ada.ask(views.message_to_send, id).data, policy=policy.default)
    assert (message["To"], len(list(message.iter_attachments()))) == ("jobs@example.org", 1)


@pytest.mark.both_engines
@pytest.mark.parametrize("trick", [smtp.TAKE_AND_HANG_UP, smtp.HANG_UP])
def test_a_mail_in_doubt_waits_for_the_users_word(ada, trick):
    [id] = ada.begin(by_mail(1))
    ada.mailbox.on_data = lambda _: trick
    assert ada.send(id).stage == "unknown"
    arrived, ada.mailbox.on_data = len(ada.applications()), lambda _: None
    ada.work(days=30)
    for again in (ada.approve, lambda id: ada.do(proposing.pursue, id)):
        with pytest.raises(Conflict):
            again(id)
    assert len(ada.applications()) == arrived

    ada.do(tracking.mark, id, "submitted" if arrived else "failed")
    if not arrived:
        ada.send(id)
    assert (ada.card(id).stage, len(ada.applications())) == ("submitted", 1)


@pytest.mark.parametrize(("on", "stage"), [("greenhouse", "unknown"), ("shortlist", "confirmed")])
def test_after_a_crash_only_a_receiver_that_drops_repeats_is_tried_again(ada, on, stage):
    [id] = ada.begin(by_mail(1), on=on)
    ada.approve(id)
    ada.step(key := ada.key(id))
    loaded = ada.do(submitting.begin, key)
    assert ada.do(submitting.claim, loaded) and not ada.do(submitting.claim, loaded)
    ada.work()
    assert ada.card(id).stage == "approved"

    ada.work(minutes=2)
    assert ada.card(id).stage == stage and not ada.applications()
    assert ada.ask(state, key).retries_left == ada.database.settings.retry_budget


def test_a_failing_submission_is_tried_again_alone(make_pursuer):
    ada = make_pursuer(submit_timeout="1s")
    [id] = ada.begin(Job(1), on="shortlist")
    ada.employer.script += [site.STAY_SILENT, (503, {}), site.TAKE_AND_HANG_UP]
    approved, calls = ada.card(id).revision, len(ada.model.requests)
    waits = [ada.send(id).pursuit.next_try_at - ada.database.clock()]
    for _ in range(2):
        ada.work(seconds=waits[-1].total_seconds() + 0.1)
        waits.append(ada.card(id).pursuit.next_try_at - ada.database.clock())
    ada.work(minutes=1)

    card = ada.card(id)
    assert waits == sorted(waits) and (card.stage, card.revision) == ("confirmed", approved + 2)
    assert len(ada.employer.posts) == 4 and len(ada.model.requests) == calls
    assert all(posted == ada.employer.posts[0] for posted in ada.employer.posts)


@pytest.mark.parametrize(
    ("reply", "budget", "tries", "stage"),
    [
        ((503, {}), 12, 5, "failed"),
        ((503, {}), 2, 3, "failed"),
        (site.HANG_UP, 12, 5, "unknown"),
        ((200, "A proxy's page"), 12, 5, "unknown"),
        ((409, {}), 12, 1, "closed"),
        ((307, {}, {"Location": "/api/v1/roles/other/applications"}), 12, 1, "failed"),
    ],
)
def test_tries_end_within_the_steps_count_and_the_budget(make_pursuer, reply, budget, tries, stage):
    ada = make_pursuer(retry_budget=budget)
    [id] = ada.begin(Job(1), on="shortlist")
    ada.employer.script += [reply] * 9
    ada.send(id)
    for _ in range(7):
        ada.work(minutes=1)

    assert (len(ada.employer.posts), ada.card(id).stage) == (tries, stage)


def test_a_refusal_is_shown_at_once_with_its_field_and_is_not_tried_again(ada):
    [id] = ada.begin(Job(1), on="shortlist")
    ada.employer.script += [(422, {"errors": {"answers.years": "Ada, this must be over 4."}})]

    assert "“How many years?”: Ada, this must be over 4." in ada.send(id).reason
    ada.work(days=1)
    assert len(ada.employer.posts) == 1 and "Ada" not in ada.ask(state, ada.key(id)).found
    ada.edit(id, given={"years": "5"})
    assert ada.send(id).stage == "confirmed"


def test_a_refusal_after_a_doubt_leaves_the_doubt(ada):
    [id] = ada.begin(Job(1), on="shortlist")
    ada.employer.script += [site.TAKE_AND_HANG_UP, (409, {})]
    ada.send(id)
    ada.work(minutes=1)

    assert ada.card(id).stage == "unknown"


def test_a_mail_server_that_is_down_costs_no_budget(make_pursuer):
    ada = make_pursuer(retry_budget=1)
    [id] = ada.begin(by_mail(1))
    ada.mailbox.on_mail = lambda _: "421 Later"
    ada.send(id)
    for _ in range(8):
        ada.work(minutes=15)
    ada.mailbox.on_mail = lambda _: None
    ada.work(minutes=15)

    assert (ada.card(id).stage, len(ada.applications())) == ("submitted", 1)


def test_retry_after_is_obeyed(ada):
    [id] = ada.begin(Job(1), on="shortlist")
    ada.employer.script += [(429, {}, {"Retry-After": "300"})]
    ada.send(id)
    ada.work(minutes=4)
    assert len(ada.employer.posts) == 1

    ada.work(minutes=2)
    assert ada.card(id).stage == "confirmed"


def test_what_shortlist_saw_leave_can_never_be_sent_again(ada):
    [id] = ada.begin(by_mail(1))
    ada.send(id)

    with pytest.raises(Conflict, match="never sent again"):
        ada.do(tracking.mark, id, "failed")


async def test_the_cv_is_not_posted_to_a_private_address_that_was_not_typed(direct, employer):
    deadline = asyncio.get_running_loop().time() + 30
    with pytest.raises(Failure, match="private address"):
        await direct.post(
            employer.source["url"], {}, {"cv": ("a", b"a")}, typed=False, deadline=deadline
        )

    assert not employer.posts
