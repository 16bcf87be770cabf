"""`shortlist seek`: the job search's commands."""
