"""Work that the role editor hands to the worker: drafting a rubric, and trying one on CVs."""
