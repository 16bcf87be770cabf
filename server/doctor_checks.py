"""The checks that `doctor` runs. One that fails says how to mend what it found."""

import asyncio
import os
from contextlib import suppress
from datetime import UTC, datetime
from difflib import get_close_matches
from email.utils import make_msgid, parseaddr
from urllib.parse import urlsplit

from sqlmodel import select

from shortlist.engine import backup_plan, faults, health, installation, reviewers
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Blame, Failure
from shortlist.engine.inbox import imap
from shortlist.engine.mail import smtp
from shortlist.engine.mail.composing import compose
from shortlist.engine.model import exams
from shortlist.engine.notifications import checking
from shortlist.engine.settings import MODEL_SETTINGS, Settings
from shortlist.engine.setup.checks import ToDo
from shortlist.engine.store import erasure_list
from shortlist.engine.store.database import Database
from shortlist.engine.text import counted

_PATIENCE = 15


class Checks:
    """Each check says what it found, or raises `Refused` with the fix."""

    is_a_search = False

    def __init__(self, database: Database, send_to: str | None) -> None:
        self._database, self._send_to = database, send_to

    @property
    def _settings(self) -> Settings:
        """Once the database is open, these have what was entered on the Set-up page."""
        return self._database.settings

    async def settings(self) -> str:
        """A misspelt name quietly leaves its default in force."""
        known = {name.upper() for name in Settings.model_fields}
        for name in sorted(filter(lambda name: name.startswith("SHORTLIST_"), os.environ)):
            if (short := name.removeprefix("SHORTLIST_").upper()) not in known:
                close = get_close_matches(short, known, n=1)
                fix = f"Did you mean SHORTLIST_{close[0]}?" if close else "Remove it."
                raise Refused(f"There is no setting {name}. {fix}")
        return "Every name is known."

    async def database(self) -> str:
        if not await self._database.ask(health.can_store):
            raise Refused("It takes no writes. Point SHORTLIST_DATABASE_URL at the primary.")
        health.try_a_write(self._database, large=True)
        kind = "SQLite" if self._database.is_sqlite else "PostgreSQL"
        return f"{kind}, up to date, and with room for the largest CV."

    async def erasures(self) -> str:
        erasure_list.check_writable(self._settings)
        return f"They are listed in {erasure_list.path(self._settings)}."

    async def reviewers(self) -> str:
        if not (found := await self._database.ask(reviewers.present)):
            raise Refused("Nobody can give a verdict. Run `shortlist reviewer add NAME EMAIL`.")
        if not await self._database.ask(reviewers.owners):
            raise Refused("Nobody is told of faults. Run `shortlist reviewer set EMAIL --owner`.")
        return f"{counted(len(found), 'reviewer')}."

    async def temporal(self) -> str:
        from server import checkup

        return await checkup.try_temporal(self._settings)

    async def worker(self) -> str:
        from server import checkup

        name = (await self._database.ask(installation.row)).name
        return await checkup.try_workers(self._settings, name)

    async def held_work(self) -> str:
        if found := await self._database.ask(faults.current):
            raise Refused(" ".join(f"{fault.reason} {fault.way_out}" for fault in found))
        return "None."

    async def model(self) -> str:
        from shortlist.engine.model.providers import open_model

        async with open_model(self._settings) as model:
            if model:
                return await model.check(_PATIENCE)
        raise Refused(
            f"CVs are scored by keywords, which propose nothing. {_on_the_page(MODEL_SETTINGS)}"
        )

    async def exam(self) -> str:
        scorer = installation.scorer_name(self._settings)
        standing = await self._database.ask(exams.standing, scorer)
        if not standing.warning:
            return standing.in_words(scorer)
        command = "`shortlist seek exam`" if self.is_a_search else "`shortlist exam`"
        fix = f"Choose another model, or run {command} again."
        if standing is exams.Standing.UNEXAMINED:
            fix = f"A worker has it sit the exam by itself, and {command} does so at once."
        raise Refused(f"{standing.in_words(scorer)} {fix}")

    async def ocr(self) -> str:
        """A role can run without it, so its absence is told and is no failure."""
        from shortlist.cv.reader import has_ocr, installed_ocr_data, ocr_data_for
        from shortlist.hiring.roles.tables import Role

        if not has_ocr():
            return (
                "Scans and photos go to a person unscored. To have them read, install Tesseract "
                "where the worker runs: `apt-get install tesseract-ocr`, or "
                "`brew install tesseract`."
            )
        roles = await self._database.ask(lambda tx: tx.exec(select(Role)).all())
        wanted = {ocr_data_for(role.file.language) for role in roles if not role.closed_at}
        if missing := sorted(wanted - set(installed_ocr_data())):
            packages = " ".join(f"tesseract-ocr-{name}" for name in missing)
            raise ToDo(
                "Tesseract lacks the data for a role's language, so scans lose their accents or go "
                f"unread. Run `apt-get install {packages}`, or `brew install tesseract-lang`."
            )
        return "Tesseract reads scans and photos."

    async def mail(self) -> str:
        settings = self._settings
        if settings.smtp_url is None:
            fix = _on_the_page("SHORTLIST_SMTP_URL")
            raise Refused(f"Mail is captured, and nothing is sent. {fix}")
        sender = parseaddr(settings.mail_from)[1]
        if sender.endswith("@localhost"):
            fix = _on_the_page("SHORTLIST_MAIL_FROM")
            raise Refused(f"Mail must come from an address at your own domain. {fix}")
        try:
            async with smtp.connect(self._database) as server:
                if self._send_to is None:
                    return f"The server lets us in. Mail will come from {sender}."
                await smtp.address(server, settings, self._send_to)
                deadline = asyncio.get_running_loop().time() + _PATIENCE
                await smtp.hand_over(server, _test_mail(settings, self._send_to), deadline)
        except Failure as failure:
            raise Refused(f"{failure.reason} {_what_to_check(failure)}".strip()) from None
        return f"The server took a test mail. See that it reaches {self._send_to}, and not as spam."

    async def mailbox(self) -> str:
        if self._settings.imap_url is None:
            fix = _on_the_page("SHORTLIST_IMAP_URL")
            raise ToDo(f"None is set, so replies and bounces by mail go unseen. {fix}")

        def look() -> None:
            with imap.connect(self._database):
                pass

        try:
            await asyncio.to_thread(look)
        except Failure as failure:
            fix = "" if failure.kind == "fault" else " Check the mailbox's server and its port."
            raise Refused(failure.reason + fix) from None
        sender = parseaddr(self._settings.mail_from)[1]
        return f"It lets us in. See that replies to {sender} land in it."

    async def domain(self) -> str:
        from shortlist.engine.setup import domain

        settings = self._settings
        if settings.smtp_url is None:
            raise ToDo("Its SPF and DMARC records are checked once mail is being sent.")
        name = parseaddr(settings.mail_from)[1].rpartition("@")[2]
        return await domain.check(name, smtp.host(settings), settings.dns_server)

    async def backups(self) -> str:
        return await self._database.ask(backup_plan.check)

    async def privacy(self) -> str:
        from shortlist.hiring.admin import going_live

        return await self._database.ask(going_live.privacy_notice)

    async def roles(self) -> str:
        from shortlist.hiring.admin import going_live

        return await self._database.ask(going_live.first_role)

    async def application(self) -> str:
        from shortlist.hiring.admin import going_live

        return await self._database.ask(going_live.test_application)

    async def public_url(self) -> str:
        url = urlsplit(self._settings.public_url)
        fix = "Set SHORTLIST_PUBLIC_URL to the https:// address that applicants will open."
        if installation.is_private_host(url.hostname or ""):
            raise Refused(f"Links in mail lead to {url.hostname}, which nobody can reach. {fix}")
        if url.scheme != "https":
            raise Refused(f"Links and CVs would travel in clear. {fix}")
        return await reach(self._settings.public_url)

    async def webhooks(self) -> str:
        from shortlist.hiring.reports.role import roles

        outside = [role.slug for role in await self._database.ask(roles) if role.booking_url]
        if self._settings.webhook_secret:
            return "A secret is set."
        if outside:
            raise Refused(
                f"“{outside[0]}” has a booking_url, but no booking can come back. Set "
                "SHORTLIST_WEBHOOK_SECRET, and give the booking service the same."
            )
        return "No role needs them."

    async def notify(self) -> str:
        return await asyncio.to_thread(checking.check, self._database)


class WithATestNotification(Checks):
    async def notify(self) -> str:
        return await asyncio.to_thread(checking.check, self._database, with_a_test=True)


async def reach(url: str) -> str:
    import httpx2

    try:
        async with httpx2.AsyncClient(timeout=_PATIENCE) as client:
            answer = await client.get(f"{url}/healthz")
    except httpx2.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Refused(f"{url} has no trusted certificate. Give your proxy one.") from None
        raise Refused(f"{url} does not answer. Check its DNS record and your proxy.") from None
    with suppress(ValueError):
        if answer.json() == {"status": "ok"}:
            return f"{url} answers."
    raise Refused(
        f"{url} answers {answer.status_code}, but not as Shortlist. Point your proxy at the API."
    )


def _on_the_page(setting: str) -> str:
    return f"Use the Set-up page, or set {setting}."


def _what_to_check(failure: Failure) -> str:
    if failure.kind == "fault":
        return ""
    if failure.blame is Blame.ITEM:
        return "Check the address that you gave."
    if failure.code.startswith("SMTPConnect"):
        return "Check the server's name and port, and that your hosting lets you reach that port."
    return f"The provider's error: {failure.code}."


def _test_mail(settings: Settings, to: str) -> bytes:
    sender = parseaddr(settings.mail_from)
    return compose(
        sender=sender,
        to=("", to),
        subject="A test mail from Shortlist",
        date=datetime.now(UTC),
        message_id=make_msgid(domain=sender[1].partition("@")[2]),
        text="You asked Shortlist for this test. Its other mail will come the same way.",
    )
