"""Reading an address that someone has given us, without being led into our own network."""
