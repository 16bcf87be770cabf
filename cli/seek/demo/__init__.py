"""Plays both sides of one hire in a throwaway folder, for `shortlist seek demo`."""
