"""Reviewing: the queue, verdicts, search, and the list of what needs attention."""
