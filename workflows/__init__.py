"""What happens and when. Deterministic, with no I/O; one workflow a file."""
