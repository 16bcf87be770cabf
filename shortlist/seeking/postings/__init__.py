"""Postings, and reading them from wherever they are published."""
