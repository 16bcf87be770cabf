"""Ask: a conversation with the model, in which it can only look things up and propose."""
