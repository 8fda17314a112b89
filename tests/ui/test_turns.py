from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tests.waiting import until
from ui import turns
from ui.turns import in_turn


def another_gets_the_turn():
    def ask():
        with in_turn():
            return turns._thread.holds

    with ThreadPoolExecutor(1) as other:
        return other.submit(ask).result()


def test_a_run_keeps_the_turn_except_while_it_waits(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT", 0.01)
    with in_turn():
        with in_turn():
            assert not another_gets_the_turn()
        assert not another_gets_the_turn()
        with in_turn(False):
            assert another_gets_the_turn()
        assert not another_gets_the_turn()
    assert another_gets_the_turn()


def test_runs_are_counted_while_they_wait_for_their_turn():
    with ThreadPoolExecutor(2) as others, in_turn():
        asked = [others.submit(another_gets_the_turn) for _ in range(2)]
        until(lambda: turns.waiting() == 2)
    assert [future.result() for future in asked] == [True, True]
    assert turns.waiting() == 0


def test_a_run_that_is_stopped_while_it_waits_leaves_the_turn_free(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT", 0.01)
    with suppress(KeyboardInterrupt), in_turn(), in_turn(False):
        raise KeyboardInterrupt
    assert another_gets_the_turn()
