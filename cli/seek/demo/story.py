"""Plays the demo's story, through the operations that the pages and commands call."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from cli.demo.installation import Stage as Employer
from cli.demo.installation import Worker
from cli.output import say, table
from cli.seek.cards import say_packet
from cli.seek.demo import cast
from cli.seek.demo.web import BOARD, Web
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Refused
from shortlist.engine.store.database import Database
from shortlist.seeking import operating
from shortlist.seeking.profile.search_file import from_fields
from shortlist.seeking.pursuits import deciding, proposing
from shortlist.seeking.pursuits.views import card
from shortlist.seeking.search import starting, status, views
from shortlist.seeking.search.tables import Stage
from shortlist.seeking.search.views import Listed

_ROLE = "/api/v1/roles/developer"
_PATIENCE_SECONDS = 120


class Story:
    def __init__(
        self, employer: Employer, search: Database, worker: Worker, web: Web, web_url: str
    ) -> None:
        self._employer, self._search, self._worker, self._web = employer, search, worker, web
        self._sources = [
            {"url": f"{web_url}/jobs.json", "kind": "shortlist"},
            {"url": web_url + BOARD, "kind": "greenhouse"},
        ]
        self._began = time.monotonic()

    async def play(self) -> None:
        (await self._employer.api.put(_ROLE, json=cast.ROLE)).raise_for_status()
        self._tell(f"{cast.ROLE['employer']} opens a role on its own Shortlist.")
        await self._set_the_search(approval_lasts="3d")
        self._tell("Ada names that site and a job board, and gives her CV.")
        self._report("Day 1", await self._until_swept())
        await self._search.do(deciding.skip, (await self._posting(cast.TO_SKIP)).id)
        self._tell(f"She skips “{cast.TO_SKIP['title']}”.")
        await self._approve()
        await self._kill_in_mid_submit()
        await self._second_day()
        await self._until_at(cast.ROLE, Stage.CONFIRMED)
        self._tell("The interrupted step was tried again alone, and the employer confirmed it.")
        await self._sum_up()

    async def leave_work_waiting(self) -> None:
        await self._set_the_search(approval_lasts="3d")
        await self._search.do(proposing.pursue, (await self._posting(cast.TO_EXPIRE)).id)
        await self._until_at(cast.TO_EXPIRE, Stage.PROPOSED)

    async def _approve(self) -> None:
        seen = await self._search.ask(card, (await self._posting(cast.ROLE)).id)
        assert seen.pursuit and seen.pursuit.packet
        self._tell(
            f"She reads what will go to {seen.company}, and approves revision {seen.revision}.\n"
        )
        say_packet(seen.pursuit.packet)
        say()
        if refusal := await self._search.do(deciding.approve, seen.id, seen.revision):
            raise Refused(refusal)

    async def _kill_in_mid_submit(self) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await self._web.has_stored.wait()
        self._worker.kill()
        self._web.may_answer.set()
        self._tell("kill -9: the employer has the application, and her search never heard so.")
        self._worker.start()

    async def _second_day(self) -> None:
        self._web.jobs = cast.SECOND_DAY
        await self._set_the_search(approval_lasts="2s")
        await self._search.do(operating.sweep_now)
        self._tell("The search starts again. Tomorrow comes at once, and days pass as seconds.")
        closed = await self._until_at(cast.TO_CLOSE, Stage.CLOSED)
        self._tell(f"Day 2: “{closed.title}” has closed. {closed.reason}")
        expired = await self._until_at(cast.TO_EXPIRE, Stage.EXPIRED)
        self._tell(f"“{expired.title}” was new, and was proposed. {expired.reason}")

    async def _sum_up(self) -> None:
        self._report("Her search", await self._postings())
        queue = (await self._employer.api.get(f"{_ROLE}/applications")).json()["items"]
        names = ", ".join(one["name"] for one in queue)
        say(f"Tries that reached the employer: {self._web.posts}.")
        say(f"Applications in the employer's queue: {len(queue)} ({names}).")
        if len(queue) != 1:
            raise Refused("The employer should hold exactly one application.")

    async def _set_the_search(self, **timing: str) -> None:
        file = from_fields(cast.SEARCH | {"sources": self._sources, "timing": timing})
        cv = Upload("cv.md", cast.CV.encode())
        await asyncio.to_thread(starting.start, self._search, file, cv)

    async def _posting(self, job: dict[str, Any]) -> Listed:
        return await self._until_at(job, *Stage)

    async def _until_at(self, job: dict[str, Any], *stages: Stage) -> Listed:
        def among(found: list[Listed]) -> list[Listed]:
            return [one for one in found if one.title == job["title"] and one.stage in stages]

        return among(await self._until(lambda found: bool(among(found))))[0]

    async def _until_swept(self) -> list[Listed]:
        def is_over(found: list[Listed]) -> bool:
            with self._search.read() as tx:
                is_busy = status.status(tx).is_busy
            stages = {one.stage for one in found}
            return not is_busy and Stage.PROPOSED in stages and Stage.PREPARING not in stages

        return await self._until(is_over)

    async def _until(self, holds: Callable[[list[Listed]], bool]) -> list[Listed]:
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while not holds(found := await self._postings()):
            if time.monotonic() > give_up:
                raise Refused(f"The demo stalled. The search's log says:\n{self._worker.log}")
            await asyncio.sleep(0.2)
        return found

    async def _postings(self) -> list[Listed]:
        return await self._search.ask(lambda tx: list(views.everything(tx)))

    def _report(self, heading: str, found: list[Listed]) -> None:
        self._tell(f"{heading}:")
        table(
            ("Posting", "Company", "Fit", "Stage", "Why"),
            ((one.title, one.company, one.fit, one.stage, one.reason) for one in found),
        )

    def _tell(self, news: str) -> None:
        say(f"{time.monotonic() - self._began:5.1f} s  {news}")
