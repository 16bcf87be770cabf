"""What the commands run: the worker, the embedded Temporal and the doctor's checks."""
