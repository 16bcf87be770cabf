"""Reads the public web politely, and never the user's own network by accident."""
