"""The job search: one person's side of a hire."""
