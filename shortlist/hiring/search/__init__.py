"""The index of the words in CVs and notes."""
