"""How long applications are kept, and the holds that keep one for longer."""
