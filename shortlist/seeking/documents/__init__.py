"""Makes the parts of an application: the CV, a letter and the answers."""
