"""The zip of XML parts that DOCX and ODT both are."""

import io
import zipfile
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from shortlist.cv.reading import MAX_TAGS, MAX_UNPACKED_BYTES, Problem, Unreadable

# Pictures are never unpacked, and an uncompressed one can be large in an honest file.
_MAX_WITH_PICTURES = 5 * MAX_UNPACKED_BYTES


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._room = MAX_UNPACKED_BYTES
        self.names = set(self._zip.namelist())
        entries = self._zip.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise Unreadable(Problem.PASSWORD)
        if sum(entry.file_size for entry in entries) > _MAX_WITH_PICTURES:
            raise Unreadable(Problem.UNPACKS_TOO_LARGE)

    def read(self, name: str) -> bytes:
        size = self._zip.getinfo(name).file_size
        self._room -= size
        if self._room < 0:
            raise Unreadable(Problem.UNPACKS_TOO_LARGE)
        # Read no more than the declared size, since a zip bomb may understate it.
        with self._zip.open(name) as part:
            return part.read(size)

    def xml(self, name: str) -> Element:
        """A part, or an empty element if the archive lacks it."""
        return parse_xml(self.read(name)) if name in self.names else Element("missing")


def parse_xml(data: bytes) -> Element:
    """Parse without namespaces, which differ between versions of one format while names do not."""
    if data.count(b"<") - data.count(b"</") > MAX_TAGS:
        raise Unreadable(Problem.TOO_COMPLEX)
    root = fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.attrib:
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root
