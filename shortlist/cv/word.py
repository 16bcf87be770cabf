"""Reads DOCX, and the Word 2003 XML that shares its vocabulary."""

from xml.etree.ElementTree import Element

from shortlist.cv.archive import Archive
from shortlist.cv.draft import Draft


def read_docx(archive: Archive, draft: Draft) -> None:
    read_word_xml(archive.xml("word/document.xml"), draft)


def read_word_xml(root: Element, draft: Draft) -> None:
    for paragraph in root.iter("p"):
        draft.add("".join(text.text or "" for text in paragraph.iter("t")) + "\n")
