import time


def until(condition, seconds=40, what=None, pause=0.05):
    """Polls until `condition()` is truthy, and returns that. The limit only ends a failing test."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Still waiting after {seconds} s. {what() if what else ''}")
        time.sleep(pause)
    return found
