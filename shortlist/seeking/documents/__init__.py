"""What an application is made of: her CV, a letter, and her answers."""
