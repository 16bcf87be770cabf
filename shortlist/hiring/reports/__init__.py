"""How a role has gone: its figures, its history and its spreadsheet."""
