"""Shuffled, stratified splits that keep groups together. Exported scripts quote these functions."""

import numpy as np


def stratified_order(strata: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shuffle rows so that every prefix has the class mix of the whole, and groups stay adjacent."""
    _, first_row, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    shuffled = rng.permutation(len(first_row))
    place = np.empty(len(first_row))
    for stratum in np.unique(strata[first_row]):
        members = shuffled[strata[first_row][shuffled] == stratum]
        place[members] = (np.arange(len(members)) + rng.random()) / len(members)
        place[members[0]] -= 1  # one of each class leads, so training never lacks a class
    return np.argsort(place[group_of_row], kind="stable")


def cut(groups: np.ndarray, share: float) -> int:
    """The position between two groups that is nearest to `share` of the rows."""
    edges = np.flatnonzero(groups[1:] != groups[:-1]) + 1
    return int(edges[np.argmin(np.abs(edges - share * len(groups)))])


def split_at_random(
    strata: np.ndarray, groups: np.ndarray, test_share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    order = stratified_order(strata, groups, rng)
    train, test = np.split(order, [cut(groups[order], 1 - test_share)])
    return train, test


def split_by_time(
    strata: np.ndarray, groups: np.ndarray, times: np.ndarray, test_share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Train on the earlier rows. Test on a random half of the latest, so that rounds show the test noise."""
    order = np.argsort(times, kind="stable")
    earlier, latest = np.split(order, [cut(times[order], 1 - test_share)])
    train = earlier[stratified_order(strata[earlier], groups[earlier], rng)]
    return train, rng.permutation(latest)[: (len(latest) + 1) // 2]
