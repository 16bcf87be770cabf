"""Stores what has come in and waits for a person: replies, and CVs still to be confirmed."""
