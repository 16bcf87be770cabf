"""What has come in and waits for a person: replies, and CVs that are still to be confirmed."""
