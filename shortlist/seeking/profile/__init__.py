"""Who she is and what she wants: the search file, and her CV as lines."""
