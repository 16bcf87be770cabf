"""Drafts a rubric for the role editor, and tries one on CVs. A worker does both."""
