"""Fills an employer's form in the user's browser. Only the user presses Submit."""
