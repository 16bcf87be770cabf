"""Tests the job search's approvals through kills and receivers that hang up."""
