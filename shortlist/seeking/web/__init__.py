"""Reading the public web politely, and never her own network by accident."""
