"""Files coming in and going out."""

from urllib.parse import quote

from fastapi import Response
from starlette.datastructures import UploadFile

from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import Upload

# Room for the form's other fields.
MAX_FORM_BYTES = MAX_BYTES + 2**20


def upload(file: UploadFile) -> Upload:
    file.file.seek(0)
    return Upload(file.filename or "", file.file.read(MAX_BYTES + 1))


def download(filename: str, data: bytes, media_type: str = "application/octet-stream") -> Response:
    """Always saved, never shown, so that an uploaded file cannot run as a page of ours."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(data, headers=headers, media_type=media_type)
