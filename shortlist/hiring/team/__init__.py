"""The people who hire together, and what each of them may see and do."""
