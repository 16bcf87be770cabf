"""Signed cookies. None holds a name or an address."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from fastapi import Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer

from shortlist.engine.reviewers import SESSION_LASTS
from shortlist.engine.settings import Settings


@dataclass(frozen=True)
class Cookie:
    purpose: str
    lasts: timedelta

    def read(self, request: Request) -> Any:
        signed = request.cookies.get(self._name(request), "")
        try:
            return self._signer(request).loads(signed, max_age=int(self.lasts.total_seconds()))
        except BadData:
            return None

    def write(self, request: Request, response: Response, value: object) -> None:
        self._set(request, response, self._signer(request).dumps(value), self.lasts)

    def clear(self, request: Request, response: Response) -> None:
        self._set(request, response, "", timedelta())

    def _set(self, request: Request, response: Response, value: str, lasts: timedelta) -> None:
        response.set_cookie(
            self._name(request),
            value,
            max_age=int(lasts.total_seconds()),
            secure=_is_https(request),
            httponly=True,
            samesite="lax",  # Strict would sign out whoever follows a link in a digest.
        )

    def _name(self, request: Request) -> str:
        """With `__Host-`, a browser lets no neighbouring host set this cookie."""
        name = f"{request.app.state.site.cookie_prefix}_{self.purpose}"
        return f"__Host-{name}" if _is_https(request) else name

    def _signer(self, request: Request) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(settings(request).signing_key, salt=f"cookie/{self.purpose}")


SESSION = Cookie("session", SESSION_LASTS)
FLASH = Cookie("flash", timedelta(minutes=1))
WANTED_PAGE = Cookie("wanted", timedelta(hours=1))


def settings(request: Request) -> Settings:
    found: Settings = request.app.state.database.settings
    return found


def _is_https(request: Request) -> bool:
    return settings(request).public_url.startswith("https://")
