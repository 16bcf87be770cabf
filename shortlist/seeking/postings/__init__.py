"""Reads postings from wherever they are published."""
