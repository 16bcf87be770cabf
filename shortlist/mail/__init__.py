"""Mail: its kinds, its wording, its ledger and the SMTP conversation."""
