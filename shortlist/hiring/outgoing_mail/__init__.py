"""The wording of each mail, what sending it changes, and sending one again."""
