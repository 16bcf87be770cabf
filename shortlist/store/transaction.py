"""What every operation and view is given."""

from datetime import datetime

from sqlmodel import Session

from shortlist.settings import Settings


class Tx(Session):
    """One transaction, and the one instant at which everything in it happens."""

    now: datetime
    settings: Settings
    owes_signals = False
    erased: tuple[str, ...] = ()  # The keys of new tombstones.
