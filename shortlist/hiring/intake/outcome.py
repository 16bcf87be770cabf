"""Compares a sheet's row with an existing application, and describes the difference."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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

    def add_to(self, first: "Particulars") -> list[str]:
        """The columns for which the first has nothing."""
        lacking = ["cv"] if self.cv_digest and not first.cv_digest else []
        return lacking + [key for key in self.answers if key not in first.answers]


@dataclass(frozen=True)
class Known:
    """A row whose person has an application already, or will have one from an earlier row."""

    row: Row
    differs: list[str]
    adds: list[str] = field(default_factory=list)  # What the application lacks, and will be given.
    application_id: str | None = None
    is_corrected: bool = False  # The application has been given another address since.

    @property
    def is_kept_beside(self) -> bool:
        return any(column in ("cv", *self.row.answers) for column in self.differs)

    @property
    def is_news(self) -> bool:
        return bool(self.differs or self.adds)

    @property
    def in_words(self) -> str:
        """True both before the import and after it. It holds nothing that the row says."""
        row = f"Row {self.row.number}"
        if self.is_corrected:
            return f"{row} is left out, since its address was corrected after it came in."
        if not self.is_news:
            return f"{row} is already there, and the same."
        said = [f"{row} is already there."]
        if self.adds:
            said.append(f"It fills in what the application lacks: {', '.join(self.adds)}.")
        if self.differs:
            columns = ", ".join(self.differs)
            said.append(f"It differs in {columns}, which importing leaves as it is.")
        if self.is_kept_beside:
            said.append("The row's answers and CV are kept beside the application, unscored.")
        return " ".join(said)


def ignored_in_words(columns: Sequence[str]) -> str:
    named = ", ".join(f"“{column}”" for column in columns)
    return f"{counted(len(columns), 'column is', 'columns are')} ignored: {named}."
