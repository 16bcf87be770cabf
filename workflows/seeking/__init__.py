"""The job search's workflows."""
