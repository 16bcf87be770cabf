"""The worker process: Temporal's workers, the relay that feeds them, and the watchdog."""
