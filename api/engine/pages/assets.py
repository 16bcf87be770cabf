"""Serves the stylesheets, the script and the icon."""

import hashlib
import mimetypes
from importlib.resources import files

from fastapi import APIRouter, Response

from shortlist.engine.errors import NotFound

router = APIRouter(include_in_schema=False)

_FILES = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
_VERSIONS = {name: hashlib.sha256(data).hexdigest()[:10] for name, data in _FILES.items()}


def address(name: str) -> str:
    """It changes with the file, so a browser can keep each for good."""
    return f"/static/{name}?v={_VERSIONS[name]}"


@router.api_route("/static/{name}", methods=["GET", "HEAD"])
async def asset(name: str) -> Response:
    if name not in _FILES:
        raise NotFound("There is no such file.")
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_FILES[name], headers=headers, media_type=mimetypes.guess_type(name)[0])
