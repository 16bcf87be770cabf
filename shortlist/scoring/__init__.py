"""Turning numbered CV lines into a level for each criterion, and what that costs."""
