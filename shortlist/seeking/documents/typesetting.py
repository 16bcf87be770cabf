"""Sets a CV or a letter as a PDF."""

from collections.abc import Sequence
from importlib.resources import files

from pydantic_core import to_json

from shortlist.cv.reader import Reader
from shortlist.engine.text import fold
from shortlist.seeking.documents.markdown_cv import Block, Span


def pdf_of(blocks: Sequence[Block], title: str) -> bytes | None:
    """None if it cannot be set, as when no font on this computer has one of its letters."""
    import typst  # It is large, and most commands never need it.

    try:
        # This standard makes a missing letter an error, where it would otherwise be an empty box.
        return typst.compile(
            files(__package__).joinpath("page.typ").read_bytes(),
            sys_inputs={"document": to_json({"title": title, "blocks": blocks}).decode()},
            pdf_standards=["a-2b"],
        )
    except typst.TypstError:
        return None


def letter_as_pdf(text: str, title: str) -> bytes | None:
    paragraphs = [Block(kind="paragraph", spans=[Span(text=one)]) for one in text.split("\n\n")]
    return pdf_of(paragraphs, title)


def reads_back_whole(pdf: bytes, blocks: Sequence[Block], reader: Reader) -> bool:
    """Whether an employer's software would find each of the lines in it. This blocks."""
    read = _letters(" ".join(reader.read(pdf).lines))
    return all(_letters(line) in read for block in blocks for line in block.lines)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
