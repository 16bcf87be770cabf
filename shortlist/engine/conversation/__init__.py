"""A conversation with the model, in which it can only look and propose: the loop of one turn."""
