"""The installation as a whole: its workflows, its status, and restoring a backup."""
