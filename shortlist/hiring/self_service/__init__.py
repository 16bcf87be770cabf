"""The view and the actions behind an applicant's own links."""
