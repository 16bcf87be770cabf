"""Thin steps: load by id, call `shortlist`, write, and return ids and numbers."""
