"""The table that full-text search indexes. The index is the database's own: see `index.py`."""

from sqlmodel import Field, SQLModel

from shortlist.hiring.applications.tables import of_application

# FTS5's tables on SQLite, and a GIN index on PostgreSQL. No model describes them.
INDEX = "passage_index"


class Passage(SQLModel, table=True):
    """An application's CV, or one note on it. It is added and deleted, and never changed."""

    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_application()
    words: str
    cv_id: str | None = None
    note: str | None = None
    by: str | None = None
