"""Checking the rules, scoring a CV against the rubric, and proposing a route."""
