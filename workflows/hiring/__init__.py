"""The recruiting screen's workflows. Start with `applicant.py`."""
