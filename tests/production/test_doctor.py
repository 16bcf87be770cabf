"""`shortlist doctor`: each failure names its fix."""

import asyncio
import json
import sqlite3
import ssl
from contextlib import asynccontextmanager, closing, suppress

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from cli import main, wiring
from server import checkup, doctor, doctor_checks, temporal
from server.doctor import Check
from shortlist.engine.errors import Refused
from shortlist.engine.faults import MODEL
from shortlist.engine.mail import smtp
from shortlist.engine.settings import Settings
from shortlist.hiring.applications import faults
from tests.support.mailbox import Mailbox
from tests.support.model import KEY, capabilities
from tests.support.ports import reserved_port
from tests.support.waiting import until


@pytest.fixture
def examine(tmp_path):
    async def one(check, send_to=None, **settings):
        chosen = Settings(**{"data_dir": tmp_path} | settings)
        (result,) = await doctor.examine(chosen, [check], send_to)
        return "ok" if result.ok else result.detail

    return one


@pytest.fixture
def authority(tmp_path):
    """A certificate authority's file, and a server's context with a certificate from it."""
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    issuer.cert_pem.write_to_path(tmp_path / "authority.pem")
    return str(tmp_path / "authority.pem"), context


@asynccontextmanager
async def behind_tls(context, address):
    """Yields the port of a proxy that ends TLS and passes the rest on."""

    async def pour(reader, writer):
        with suppress(OSError), closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        inner = await asyncio.open_connection(*address.removeprefix("http://").split(":"))
        await asyncio.gather(pour(reader, inner[1]), pour(inner[0], writer))

    with closing(await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)) as server:
        yield server.sockets[0].getsockname()[1]


@pytest.mark.long
def test_a_trial_on_localhost_passes_every_check_but_its_address(site):
    until(lambda: site.outsider.get("/readyz?work=true").is_success)

    ran = site.command("doctor", "--json", "--send-to", "Founder@example.com")

    failed = {one["check"]: one["detail"] for one in json.loads(ran.stdout) if not one["ok"]}
    assert (ran.returncode, list(failed)) == (1, ["public-url"])
    assert "Set SHORTLIST_PUBLIC_URL" in failed["public-url"]
    assert [mail.to for mail in site.mailbox.received] == ["Founder@example.com"]


async def test_a_new_installation_is_told_each_thing_that_it_lacks(tmp_path):
    results = await doctor.examine(Settings(data_dir=tmp_path), list(Check), None)

    failed = {result.check: result.detail for result in results if not result.ok}
    fixes = {
        Check.REVIEWERS: "shortlist reviewer add",
        Check.TEMPORAL: "shortlist serve",
        Check.WORKER: "Temporal",
        Check.MODEL: "ANTHROPIC_API_KEY",
        Check.MAIL: "SHORTLIST_SMTP_URL",
        Check.PUBLIC_URL: "SHORTLIST_PUBLIC_URL",
    }
    assert failed.keys() == fixes.keys()
    assert all(fix in failed[check] for check, fix in fixes.items())


async def test_a_database_that_is_down_is_named_without_its_password(examine):
    url = f"postgresql://shortlist:hunter2@127.0.0.1:{reserved_port()}/shortlist"

    said = await examine(Check.DATABASE, database_url=url)

    assert "SHORTLIST_DATABASE_URL" in said
    assert "hunter2" not in said


async def test_a_misspelt_setting_is_named_with_the_right_one(examine, monkeypatch):
    monkeypatch.setenv("SHORTLIST_PUBLIK_URL", "https://jobs.localhost")

    assert "Did you mean SHORTLIST_PUBLIC_URL?" in await examine(Check.SETTINGS)


async def test_an_erasure_list_that_cannot_be_written_is_found(examine, tmp_path):
    for wrong in (tmp_path / "not mounted" / "erased.txt", tmp_path):
        assert "SHORTLIST_ERASURE_LIST" in await examine(Check.ERASURES, erasure_list=wrong)


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))

    chosen = Settings(data_dir="~/data", erasure_list="~/erased.txt")

    assert (chosen.data_dir, chosen.erasure_list) == (tmp_path / "data", tmp_path / "erased.txt")


def test_a_line_of_env_that_cannot_be_read_is_named_and_not_skipped(tmp_path):
    (file := tmp_path / ".env").write_text('# Mail\n\nSHORTLIST_MAIL_FROM="Acme, Inc." <a@b.co>\n')

    with pytest.raises(Refused, match=r"^Line 3 of \.env"):
        main.load_env(file)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ANTHROPIC_BASE_URL", "http://127.0.0.1:80x"),
        ("SHORTLIST_SMTP_URL", "smtp://jobs:hunter2@127.0.0..1"),
        ("TEMPORAL_ADDRESS", "127.0.0.1:7233x"),
        ("TEMPORAL_PROFILE", "mistyped"),
    ],
)
async def test_a_mistyped_value_is_named_by_its_setting(tmp_path, monkeypatch, name, value):
    monkeypatch.setenv("SHORTLIST_DATA_DIR", str(tmp_path))
    monkeypatch.setenv(name, value)

    with pytest.raises((Refused, ConnectionError), match=rf"\b{name}") as failure:
        await temporal.connect(wiring.settings())

    assert "hunter2" not in str(failure.value)


@pytest.mark.postgresql
async def test_a_user_who_may_make_no_tables_is_told_so(examine, postgresql, database_url):
    postgresql.execute("CREATE ROLE guest LOGIN")
    url = database_url.replace("shortlist@", "guest@")

    assert "the user who owns it" in await examine(Check.DATABASE, database_url=url)


async def test_a_wrong_key_or_model_name_is_found_at_no_cost(examine, model):
    right = {"anthropic_api_key": KEY, "anthropic_base_url": model.url}
    nowhere = f"http://127.0.0.1:{reserved_port()}"

    assert await examine(Check.MODEL, **right) == "ok"
    assert "ANTHROPIC_API_KEY" in await examine(Check.MODEL, **right | {"anthropic_api_key": "x"})
    assert "SHORTLIST_MODEL" in await examine(Check.MODEL, **right, model="cluade")
    assert "BASE_URL" in await examine(Check.MODEL, **right | {"anthropic_base_url": nowhere})
    assert model.requests == []


async def test_the_model_must_support_structured_output_and_the_chosen_effort(examine, model):
    def with_(listed, effort=None):
        model.capabilities = listed
        where = {"anthropic_api_key": KEY, "anthropic_base_url": model.url}
        return examine(Check.MODEL, **where, model_effort=effort)

    assert await with_(capabilities(), "xhigh") == await with_(capabilities(efforts=())) == "ok"
    assert "structured output" in await with_(capabilities(structured_outputs=False))
    assert (await with_(capabilities(efforts=()), "low")).endswith("Unset SHORTLIST_MODEL_EFFORT.")
    for lacking in ("xhigh", "max"):
        assert "one of: low, high." in await with_(capabilities(efforts=("low", "high")), lacking)


async def test_a_gateway_that_lists_no_capabilities_passes_and_says_so(tmp_path, model):
    model.capabilities = None
    chosen = Settings(data_dir=tmp_path, anthropic_api_key=KEY, anthropic_base_url=model.url)

    (result,) = await doctor.examine(chosen, [Check.MODEL], None)

    assert result.ok and "does not say what it supports" in result.detail


async def test_the_mail_login_is_tried_and_nothing_is_sent_unasked(examine, authority, monkeypatch):
    file, context = authority
    monkeypatch.setattr(smtp, "_tls", lambda: ssl.create_default_context(cafile=file))

    def knows(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    with closing(Mailbox(tls_context=context, authenticator=knows)) as server:

        def with_(password, port=server.port, sender="jobs@example.com"):
            url = f"smtp://jobs:{password}@127.0.0.1:{port}"
            return examine(Check.MAIL, smtp_url=url, mail_from=sender)

        assert await with_("right") == "ok"
        assert "refused the login" in await with_("wrong")
        assert "name and port" in await with_("right", port=reserved_port())
        assert "SHORTLIST_MAIL_FROM" in await with_("right", sender="shortlist@localhost")
        assert server.received == []


@pytest.mark.parametrize("url", ["https://localhost", "https://127.0.0.1", "http://jobs.localhost"])
async def test_links_that_nobody_else_could_open_fail(examine, url):
    assert "nobody can reach" in await examine(Check.PUBLIC_URL, public_url=url)


async def test_links_without_https_fail(examine):
    assert "in clear" in await examine(Check.PUBLIC_URL, public_url="http://jobs.example.test")


async def test_the_public_address_must_answer_as_shortlist_with_a_trusted_certificate(
    make_site, model, authority, monkeypatch
):
    file, context = authority
    async with (
        behind_tls(context, make_site().url) as ours,
        behind_tls(context, model.url) as other,
    ):
        with pytest.raises(Refused, match="certificate"):
            await doctor_checks.reach(f"https://127.0.0.1:{ours}")
        monkeypatch.setenv("SSL_CERT_FILE", file)
        assert "answers" in await doctor_checks.reach(f"https://127.0.0.1:{ours}")
        with pytest.raises(Refused, match="not as Shortlist"):
            await doctor_checks.reach(f"https://127.0.0.1:{other}")
    with pytest.raises(Refused, match="does not answer"):
        await doctor_checks.reach(f"https://127.0.0.1:{ours}")


@pytest.mark.sqlite
async def test_held_work_a_missing_worker_and_a_missing_webhook_secret_are_found(
    desk, examine, make_site, monkeypatch
):
    monkeypatch.setenv("TEMPORAL_ADDRESS", make_site().temporal.address)
    desk.put_role(booking_url="https://cal.example/us")
    desk.do(faults.raise_fault, MODEL, "There is no credit.")

    assert "shortlist worker" in await examine(Check.WORKER)
    assert "no credit. Then run `shortlist resume`" in await examine(Check.HELD_WORK)
    assert "SHORTLIST_WEBHOOK_SECRET" in await examine(Check.WEBHOOKS)


@pytest.mark.long
async def test_a_temporal_that_answers_but_completes_nothing_fails(
    examine, own_temporal, monkeypatch
):
    monkeypatch.setenv("TEMPORAL_ADDRESS", own_temporal.address)
    assert await examine(Check.TEMPORAL) == "ok"
    with closing(sqlite3.connect(own_temporal.database, timeout=60)) as connection:
        connection.execute("DROP TABLE timer_info_maps")
    monkeypatch.setattr(checkup, "PATIENCE", 2)

    assert "A trial workflow did not complete" in await examine(Check.TEMPORAL)


@pytest.mark.long
async def test_a_worker_that_has_only_just_stopped_fails(examine, make_site, monkeypatch):
    site = make_site()
    monkeypatch.setenv("TEMPORAL_ADDRESS", site.temporal.address)
    folder = site.database.settings.model_dump(include={"data_dir", "database_url"})
    site.put_role(), site.spawn_worker()
    site.at(site.apply(), "review")
    site.kill_worker()
    monkeypatch.setattr(checkup, "PATIENCE", 1)

    assert "None completed a trial workflow" in await examine(Check.WORKER, **folder)


async def test_an_api_key_reaches_a_namespace_over_tls_as_for_temporal_cloud(
    examine, make_site, authority, monkeypatch
):
    file, context = authority
    context.set_alpn_protocols(["h2"])
    plain = make_site().temporal.address
    monkeypatch.setenv("TEMPORAL_API_KEY", "a-key")
    monkeypatch.setenv("TEMPORAL_ADDRESS", plain)
    assert "TEMPORAL_TLS" in await examine(Check.TEMPORAL)

    monkeypatch.setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", file)
    async with behind_tls(context, plain) as port:
        monkeypatch.setenv("TEMPORAL_ADDRESS", f"127.0.0.1:{port}")
        assert await examine(Check.TEMPORAL) == "ok"
        assert (await temporal.connect(Settings())).api_key == "a-key"
        monkeypatch.setenv("TEMPORAL_NAMESPACE", "mistyped.a1b2c")
        assert "TEMPORAL_NAMESPACE" in await examine(Check.TEMPORAL)


def test_temporal_settings_that_are_left_empty_are_unset(monkeypatch):
    for name in ("ADDRESS", "NAMESPACE", "API_KEY", "PROFILE"):
        monkeypatch.setenv(f"TEMPORAL_{name}", "")

    assert temporal.own_config() == {}
