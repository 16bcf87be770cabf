"""Reads uploaded files, and serves downloads."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, nullcontext
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartParser

from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import MAX_ATTACHMENT_BYTES, MOST_ATTACHMENTS, Upload

# Room for the form's other files and fields.
MAX_FORM_BYTES = MAX_BYTES + MOST_ATTACHMENTS * MAX_ATTACHMENT_BYTES + 2**20
_SMALL = 2**20
# Starlette keeps each file of up to a megabyte in memory, and a form can hold a thousand.
MultiPartParser.spool_max_size = 16 * 2**10


def turn(request: Request, form: FormData) -> AbstractAsyncContextManager[object]:
    """A large file waits on disk for its turn, since storing it takes several copies in memory.

    The form has arrived whole by then, so a slow sender keeps nobody waiting.
    """
    sizes = (file.size or 0 for file in form.values() if isinstance(file, UploadFile))
    return request.app.state.large_upload if sum(sizes) > _SMALL else nullcontext()


async def _in_turn(request: Request) -> AsyncIterator[None]:
    async with turn(request, await request.form()):
        yield


IN_TURN = Depends(_in_turn, scope="function")


def upload(file: UploadFile) -> Upload:
    file.file.seek(0)
    return Upload(file.filename or "", file.file.read(MAX_BYTES + 1))


def download(
    filename: str, data: bytes | Iterator[bytes], media_type: str = "application/octet-stream"
) -> Response:
    """Always saved, never shown, so that an uploaded file cannot run as a page of ours."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    if isinstance(data, bytes):
        return Response(data, headers=headers, media_type=media_type)
    return StreamingResponse(data, headers=headers, media_type=media_type)
