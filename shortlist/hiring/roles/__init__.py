"""What a role asks of applicants: its file, rules, rubric and working days."""
