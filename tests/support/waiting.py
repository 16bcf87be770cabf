import time


def until(condition, seconds=120, what=None, pause=0.05):
    """Polls until `condition()` is truthy, and returns that. The limit only ends a failing test."""
    began = time.monotonic()
    while not (found := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise AssertionError(f"Still waiting after {seconds} s. {what() if what else ''}")
        # Asking is work too, and a long wait must not take the cores from what it waits for.
        time.sleep(max(pause, min(waited / 3, 0.7)))
    return found
