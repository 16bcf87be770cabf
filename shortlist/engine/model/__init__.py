"""Calling the model, and what a call may cost."""
