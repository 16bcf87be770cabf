"""A spending limit, with calls that are still out."""

from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import Purpose, Room


def test_erasing_someone_whose_call_is_out_makes_no_room_under_a_limit(desk):
    with desk.database.write() as tx:
        ledger.reserve(tx, Purpose.SCORE, "a-model", 0.75, subject_id="ada")
        tx.flush()
        ledger.keep_only_cost(tx, ["ada"])

        assert ledger.room(tx, 0.5, 1) is Room.NEVER
