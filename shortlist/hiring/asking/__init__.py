"""A reviewer's conversation. The model sees numbers for people, and can only look and propose."""
