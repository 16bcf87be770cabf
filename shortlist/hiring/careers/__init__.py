"""What the public sees of the company and its roles, and how they are found."""
