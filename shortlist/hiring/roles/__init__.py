"""The role file, with its rules, questions, rubric and working days."""
