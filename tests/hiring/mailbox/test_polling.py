from datetime import UTC, datetime, timedelta

import pytest

from server.doctor import Check, examine
from shortlist.engine import faults, outages
from shortlist.engine.inbox import imap, polling
from shortlist.engine.settings import Settings
from shortlist.hiring.admin.recovery import HiringWork
from shortlist.hiring.interviews import reminders
from shortlist.hiring.mailbox import processing
from shortlist.hiring.review.timeline import timeline
from tests.hiring.mailbox.dovecot import PASSWORD
from tests.hiring.mailbox.mails import actions, answer, as_text
from tests.support import people


@pytest.fixture
def desk(make_desk, dovecot, user):
    made = make_desk(imap_url=dovecot.url(user))
    made.now = datetime.now(UTC)  # Dovecot dates no message in the future.
    return made


def read(desk):
    return polling.read_new(desk.database, processing.taking_with(as_text)).found


def replies(desk, id):
    return sorted(reply.text for reply in desk.ask(timeline, id).replies)


def use(desk, url):
    desk.database.settings = Settings(**desk.database.settings.model_dump() | {"imap_url": url})


@pytest.mark.both_engines
def test_each_message_since_the_first_day_is_taken_once_and_left_as_it_was(desk, dovecot, user):
    id = desk.apply()
    receipt = desk.mails(id)[0]
    dovecot.deliver(user, answer(receipt, "Old"), at=desk.now - timedelta(days=1))
    dovecot.deliver(user, answer(receipt, "One"), b"\1\2\r\n", answer(receipt, "Two"), at=desk.now)

    assert [read(desk), read(desk)] == ["Messages read: 4.", "Messages read: 0."]
    assert replies(desk, id) == ["One", "Two"] and "read_in_mailbox" in actions(desk)

    dovecot.renumber(user)
    dovecot.deliver(user, answer(receipt, "Three"), at=desk.now)
    assert read(desk) == "Messages read: 5."
    assert replies(desk, id) == ["One", "Three", "Two"] and dovecot.unseen(user) == 5


def test_a_mailbox_that_is_down_is_shown_after_a_while_and_heals_by_itself(desk, dovecot, user):
    id = desk.apply()
    dovecot.deliver(user, answer(desk.mails(id)[0], "One"), at=desk.now)
    dovecot.stop()
    try:
        for minutes in range(7):
            assert bool(desk.ask(faults.current)) == (minutes >= 5)
            assert "could not be reached" in read(desk)
            assert "not due" in read(desk)
            desk.outage("1m")
        assert "Woke one" in desk.do(outages.wake_waiting_work, faults.MAILBOX, HiringWork()).found
    finally:
        dovecot.start()
    read(desk)
    assert replies(desk, id) == ["One"] and desk.ask(faults.current) == []


def test_a_refused_login_is_told_at_once_and_ends_when_the_setting_goes(desk, dovecot, user):
    use(desk, dovecot.url(user, "wrong"))
    read(desk)
    (fault,) = desk.ask(faults.current)
    assert "refused the login" in fault.reason and "wrong" not in fault.reason
    use(desk, None)
    desk.do(polling.sign_on)
    assert desk.ask(faults.current) == []


async def test_doctor_names_what_is_wrong_with_the_mailbox(tmp_path, dovecot, user, monkeypatch):
    async def detail(url):
        (result,) = await examine(Settings(data_dir=tmp_path, imap_url=url), [Check.MAILBOX], None)
        return result.ok, result.detail.split(".")[0]

    over_tls = f"imaps://{user}:{PASSWORD}@127.0.0.1:{dovecot.tls_port}"
    assert await detail(over_tls) == (False, "The mailbox has no trusted certificate")
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    assert await detail(over_tls) == (True, "It lets us in")
    assert await detail(f"{over_tls}/Jobs") == (False, "The mailbox has no such folder")


def test_a_server_on_another_machine_gets_the_password_only_over_tls(desk, dovecot, monkeypatch):
    monkeypatch.setattr(imap, "_is_this_machine", lambda host: False)
    assert "no trusted certificate" in read(desk)
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    desk.outage("2m")
    assert read(desk) == "Messages read: 0."


def test_no_invite_lapses_while_a_reply_may_wait_in_a_mailbox_that_is_down(desk, dovecot, user):
    id = desk.apply(people.INVITE)
    desk.wait("25h")
    use(desk, dovecot.url(user, "wrong"))
    desk.now = desk.row(id).lapse_at
    read(desk)
    desk.do(reminders.lapse, id)
    assert desk.get(id).stage == "invited"
    use(desk, dovecot.url(user))
    desk.outage("1h")
    read(desk)
    desk.do(reminders.lapse, id)
    assert desk.get(id).stage == "lapsed"
