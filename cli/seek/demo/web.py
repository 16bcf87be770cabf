"""Serves the demo's invented board, and a proxy to the employer that can lose an answer."""

import asyncio

import httpx2
from fastapi import FastAPI, Request, Response

from cli.seek.demo import cast

BOARD = "/v1/boards/lantern/jobs"


class Web:
    def __init__(self, employer: httpx2.AsyncClient) -> None:
        self.jobs, self.posts = cast.FIRST_DAY, 0
        self.has_stored, self.may_answer = asyncio.Event(), asyncio.Event()
        self._employer, self.app = employer, FastAPI(openapi_url=None)
        self.app.get(BOARD)(lambda: {"jobs": self.jobs, "meta": {"total": len(self.jobs)}})
        self.app.get(BOARD + "/{id}")(lambda: {"questions": []})
        self.app.api_route("/{path:path}", methods=["GET", "POST"])(self._pass_on)

    async def _pass_on(self, request: Request) -> Response:
        kind = {"Content-Type": request.headers.get("Content-Type", "")}
        passed = self._employer.build_request(
            request.method, request.url.path, content=await request.body(), headers=kind
        )
        del passed.headers["Authorization"]  # Ada applies as any stranger does.
        answer = await self._employer.send(passed)
        if request.method == "POST":
            self.posts += 1
            self.has_stored.set()
            await self.may_answer.wait()
        return Response(answer.content, answer.status_code, media_type="application/json")
