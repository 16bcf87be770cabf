"""Turns an uploaded file into the lines that a person would see in it."""
