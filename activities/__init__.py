"""Thin activities: each loads by id, calls `shortlist`, and returns only ids and numbers."""
