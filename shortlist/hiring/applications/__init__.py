"""One application's row: its stages, flags, deadlines, timeline and queued mail."""
