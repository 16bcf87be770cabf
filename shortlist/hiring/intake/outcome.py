"""What an import does with a sheet, in the words that the page and the command share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from shortlist.engine.text import counted
from shortlist.hiring.intake.sheet import Row
from shortlist.hiring.roles.rules import Answer


@dataclass(frozen=True)
class Particulars:
    """What a row and an application can both say."""

    name: str
    applied_on: date | None
    answers: dict[str, Answer]
    cv_digest: str | None

    def differ_from(self, first: "Particulars") -> list[str]:
        """As the sheet's columns are called."""
        differs = {
            "name": self.name != first.name,
            "cv": self.cv_digest not in (None, first.cv_digest),
            "applied_at": self.applied_on not in (None, first.applied_on),
        } | {key: answer != first.answers.get(key) for key, answer in self.answers.items()}
        return [column for column, is_different in differs.items() if is_different]


@dataclass(frozen=True)
class Known:
    """A row whose address has an application already, or will have one from an earlier row."""

    row: Row
    differs: list[str]

    @property
    def is_corrected(self) -> bool:
        """The application has been given another address since."""
        return "email" in self.differs

    @property
    def is_kept_beside(self) -> bool:
        return any(column in ("cv", *self.row.answers) for column in self.differs)

    @property
    def in_words(self) -> str:
        """True both before the import and after it. It holds nothing that the row says."""
        row = f"Row {self.row.number}"
        if self.is_corrected:
            return f"{row} is left out, since its address was corrected after it came in."
        if not self.differs:
            return f"{row} is already there, and the same."
        said = f"{row} is already there, and differs in {', '.join(self.differs)}."
        if self.is_kept_beside:
            return (
                f"{said} Importing does not change the application: "
                "it keeps the row's answers and CV beside it, unscored."
            )
        return f"{said} Importing does not change the application, and keeps nothing of the row."


def ignored_in_words(columns: Sequence[str]) -> str:
    named = ", ".join(f"“{column}”" for column in columns)
    return f"{counted(len(columns), 'column is', 'columns are')} ignored: {named}."
