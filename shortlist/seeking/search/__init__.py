"""Stores the search, runs the steps of a sweep, and reads the results for display."""
