import pytest

from ui.packing import Packer


def test_packing_beyond_its_share_of_the_time_is_a_debt_that_time_pays():
    now = [0.0]
    packer = Packer(lambda: now[0])
    for _ in range(10):
        packer.spend(0.2)
        now[0] += 0.4
    assert packer.debt == pytest.approx(2 - 4 * 0.25)
    now[0] += 60
    assert packer.debt == 0
    packer.spend(0.5)  # a quiet minute earns no credit
    assert packer.debt == pytest.approx(0.5)


def test_the_same_frames_are_packed_once():
    packer, texts = Packer(), iter(["first", "second"])
    assert [packer.packed("link", lambda: next(texts), True) for _ in range(2)] == ["first", "first"]
