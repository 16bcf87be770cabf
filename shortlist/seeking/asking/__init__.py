"""Asking about the search in plain words. The model looks things up, and can only propose."""
