"""Reads the hiring mailbox, and stores each message as a bounce, a reply or a CV."""
