import time


def until(condition, patience=90):
    """Wait for a condition. The limit only ends a hang: it is far above any expected time."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
    return value
