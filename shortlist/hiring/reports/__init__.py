"""A role's report, its history and its CSV export."""
