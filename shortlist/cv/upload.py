"""A CV's file as it was sent."""

import hashlib
from dataclasses import dataclass

from shortlist.cv.reading import MAX_BYTES
from shortlist.engine.errors import Invalid, TooLarge

CV_TOO_LARGE = f"The file is over {MAX_BYTES // 2**20} MB. Send a smaller one."
CV_EMPTY = "The file is empty. Save the CV again, and choose that file."
# The files that answer a role's questions, such as a cover letter.
MAX_ATTACHMENT_BYTES, MOST_ATTACHMENTS = 5 * 2**20, 3
ATTACHMENT_TOO_LARGE = f"The file is over {MAX_ATTACHMENT_BYTES // 2**20} MB. Send a smaller one."


@dataclass(frozen=True)
class Upload:
    filename: str
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise TooLarge({"cv": CV_TOO_LARGE})
        if not self.data:
            raise Invalid({"cv": CV_EMPTY})

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()
