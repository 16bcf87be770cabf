"""What every page needs: forms, sessions, rendering and signing in."""
