"""What a reviewer reads and decides: the queue, verdicts, and what needs attention."""
