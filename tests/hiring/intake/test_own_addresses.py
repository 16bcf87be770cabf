"""The addresses that an operator types work as typed, or are refused with the fix."""

import pytest
from pydantic import ValidationError

from shortlist.engine.errors import Invalid
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import database_url


@pytest.mark.parametrize("name", ["Acme, Inc.", '"Acme, Inc."', "Müller (Jobs)"])
def test_the_senders_name_arrives_whole(make_desk, name):
    desk = make_desk(mail_from=f"{name} <jobs@example.com>")

    (sender,) = desk.mails(desk.apply())[0].message["From"].addresses

    assert (sender.display_name, sender.addr_spec) == (name.strip('"'), "jobs@example.com")


def test_our_own_addresses_are_put_in_a_form_that_every_server_takes(make_desk):
    desk = make_desk(mail_from="jobs@bücher.example.com")
    desk.put_role(reply_to="jobs@bücher.example.com")

    sent = desk.mails(desk.apply())[0].message

    assert sent["Reply-To"] == "jobs@xn--bcher-kva.example.com" and sent["Reply-To"] in sent["From"]
    with pytest.raises(Invalid, match=r"reply_to: .* before the @"):
        desk.put_role(reply_to="büro@example.com")


@pytest.mark.parametrize("password", ["open/sesame", "1234#sesame"])
def test_a_mail_password_that_breaks_its_url_is_explained_and_not_quoted(password):
    with pytest.raises(ValidationError) as refusal:
        Settings(smtp_url=f"smtp://user:{password}@mail.test:587")

    message = refusal.value.errors()[0]["msg"]
    assert "%2F" in message and password[:4] not in message


@pytest.mark.parametrize("url", ["nonsense", "mysql://db.test/x", "postgresql://db.test:port/x"])
def test_a_database_address_that_cannot_work_names_its_setting(url):
    with pytest.raises(Invalid, match="SHORTLIST_DATABASE_URL"):
        database_url(Settings(database_url=url))
