"""What applicants see and do from their own links."""
