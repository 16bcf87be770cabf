"""Mail: its ledger, writing a message, and handing it to a server exactly once."""
