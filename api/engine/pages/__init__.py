"""The parts that every page uses: forms, sessions, rendering and signing in."""
