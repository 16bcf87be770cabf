"""Turns Outlook's winmail.dat (TNEF) into ordinary MIME, in a process of its own.

The library believes the counts that a file states, so a few damaged bytes could keep it busy for
hours. It also logs what it reads.
"""

import resource
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from email.message import EmailMessage
from typing import Any

SIGNATURE = b"\x78\x9f\x3e\x22"
_ZIP_OR_OFFICE_97 = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_MOST_SECONDS = 10
_MOST_MEMORY = 512 * 2**20


def as_mime(data: bytes) -> bytes | None:
    """None if it cannot be read."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=data,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    return done.stdout if done.returncode == 0 else None


def _convert() -> None:
    from tnefparse import TNEF

    signal.alarm(_MOST_SECONDS)
    # A core dump would put a mail where erasure cannot reach it.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS refuses this limit, as does a host whose own is lower.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    message = EmailMessage()
    message.make_mixed()
    _add(message, TNEF(sys.stdin.buffer.read(), do_checksum=False))
    sys.stdout.buffer.write(message.as_bytes())


def _add(message: EmailMessage, tnef: Any) -> None:
    from striprtf.striprtf import rtf_to_text

    body = tnef.htmlbody or tnef.body
    if not body and tnef.has_body():
        body = rtf_to_text(tnef.rtfbody.decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    if isinstance(body, bytes):
        body = body.decode(tnef.codepage or "cp1252", errors="replace")
    subtype = "html" if tnef.htmlbody else "plain"
    message.add_attachment(body or "", subtype, cte="base64", disposition="inline")
    whole = {data.rstrip(b"\0"): data for data in _documents_in_properties(tnef)}
    for file in tnef.attachments:
        if hasattr(file, "embed"):
            _add(message, file.embed)
        else:
            _add_file(message, file, whole.get(file.data, file.data))


def _documents_in_properties(tnef: Any) -> Iterator[bytes]:
    """The library strips the zeros that end such a file, and Word's formats need them."""
    from tnefparse.mapi import decode_mapi
    from tnefparse.properties import MAPI_ATTACH_DATA_OBJ

    for properties in (one.data for one in tnef.objects if one.name == tnef.ATTATTACHMENT):
        for one in decode_mapi(properties, tnef.codepage):
            if one.name == MAPI_ATTACH_DATA_OBJ and one.raw_data[0].startswith(_ZIP_OR_OFFICE_97):
                yield one.raw_data[0]


def _add_file(message: EmailMessage, file: Any, data: bytes) -> None:
    from tnefparse.properties import MAPI_ATTACH_CONTENT_ID

    name = ""
    # The library takes a short name for UTF-8, whatever it is in.
    with suppress(UnicodeError):
        name = " ".join(file.long_filename().replace("=?", "").split())
    ids = (f"<{one.data}>" for one in file.mapi_attrs if one.name == MAPI_ATTACH_CONTENT_ID)
    message.add_attachment(
        data, "application", "octet-stream", filename=name or None, cid=next(ids, None)
    )


if __name__ == "__main__":
    _convert()
