"""The workflows, one to a file. They are deterministic, and do no I/O."""
