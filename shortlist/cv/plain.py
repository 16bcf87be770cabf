"""Reads plain text and Markdown."""

from shortlist.cv.draft import Draft


def read_plain(data: bytes, draft: Draft) -> None:
    draft.add(data.decode())
