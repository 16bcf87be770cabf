"""The rules and the storage, which the API, the activities and the commands share."""
