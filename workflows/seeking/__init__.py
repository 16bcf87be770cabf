"""Holds the job search's Temporal workflows."""
