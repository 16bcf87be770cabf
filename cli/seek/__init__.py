"""Holds the commands of `shortlist seek`."""
