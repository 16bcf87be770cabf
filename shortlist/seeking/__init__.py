"""Finds jobs for one person, and applies for those that they approve."""
