"""Reads who the job seeker is and what they want, from the search file and the CV."""
