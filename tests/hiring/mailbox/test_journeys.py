import json

import pytest
from sqlmodel import func, select

from shortlist.hiring.replies_and_cvs.tables import Reply
from tests.hiring.mailbox.mails import answer, cv, report, written
from tests.support import people
from tests.support.site import ok, statuses
from tests.support.waiting import until


@pytest.fixture
def site(make_site, dovecot, user):
    made = make_site(imap_url=dovecot.url(user), imap_every="1s")
    made.put_role()
    return made


@pytest.mark.long
def test_an_invite_bounces_is_corrected_and_arrives_once_and_a_reply_is_answered(
    site, dovecot, user
):
    site.start_worker()
    id = site.apply(people.INVITE, email="ada@exmaple.org")
    dovecot.deliver(user, report(site.mail(id, "invite")))
    site.until(id, lambda one: statuses(one, "invite") == ["bounced"])

    site.act(id, "address", email="ada@example.org")
    dovecot.deliver(user, answer(site.mail(id, "invite"), "Is there parking?"))
    site.until(id, lambda one: "unread_reply" in one["flags"])
    (reply,) = ok(site.api.get(f"/applications/{id}/timeline"))["replies"]
    site.act(id, f"replies/{reply['id']}/read")
    site.act(id, "messages", message="There is.")

    assert site.mail(id, "message").message["In-Reply-To"].endswith("@mail.example.org>")
    assert (reply["text"], site.kinds(id)) == ("Is there parking?", ["invite", "message"])
    assert ok(site.api.get("/attention")) == []


@pytest.mark.long
def test_a_worker_that_is_killed_while_it_reads_100_messages_takes_each_once(site, dovecot, user):
    def texts():
        with site.database.read() as tx:
            return sorted(int(note.text) for note in tx.exec(select(Reply.note)))

    def count():
        with site.database.read() as tx:
            return tx.exec(select(func.count(Reply.id))).one()

    site.apply(email="ada@example.org")
    dovecot.deliver(user, *(written("ada@example.org", str(number)) for number in range(100)))
    site.spawn_worker()
    until(lambda: count() >= 10, 90, site.log.read_text, pause=0.01)
    site.kill_worker()
    assert count() < 100

    site.spawn_worker()
    until(lambda: count() >= 100, 90, site.log.read_text)
    assert texts() == list(range(100))


@pytest.mark.long
def test_a_mail_server_can_pipe_a_message_to_the_command(site):
    raw = written("grace@example.net", subject="Developer", files={"cv.txt": cv()}).decode()
    outcomes = [
        json.loads(site.command("mail", "take", "-", "--json", *more, typed=raw).stdout)
        for more in (["--dry-run"], [], [])
    ]
    assert [one["outcome"] for one in outcomes] == ["cv", "cv", "already_taken"]
    assert (outcomes[1]["kind"], outcomes[1]["role"]) == ("message", "developer")
