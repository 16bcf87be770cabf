"""Holds the job search's Temporal activities."""
