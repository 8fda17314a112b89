import numpy as np
import pytest
from sklearn.datasets import make_classification

import core


@pytest.mark.parametrize(
    ("id", "shape", "classes"),
    [
        ("redundant-5k", (5000, 30), 2),
        ("titanic", (1309, 7), 2),
        ("penguins", (344, 6), 3),
        ("iris", (150, 4), 3),
        ("wine", (178, 13), 3),
        ("breast-cancer", (569, 30), 2),
        ("digits", (1797, 64), 10),
        ("diabetes", (442, 10), 0),
        ("auto-mpg", (398, 7), 0),
    ],
)
def test_tables_have_their_published_shapes(id, shape, classes):
    table = core.dataset(id)
    assert (table.X.shape, len(table.classes)) == (shape, classes)


def test_titanic_keeps_its_gaps_and_nothing_that_gives_away_the_outcome():
    table = core.dataset("titanic")
    assert [f.name for f in table.features] == ["pclass", "sex", "age", "sibsp", "parch", "fare", "embarked"]
    assert list(table.class_counts) == [809, 500]
    assert np.isnan(table.X[:, 2]).sum() == 263


def test_the_redundant_table_is_the_published_one():
    X, y = make_classification(1000, 20, n_informative=5, n_redundant=15, random_state=1)
    table = core.dataset("redundant-1k")
    assert np.array_equal(table.X, X)
    assert np.array_equal(table.y, y)
    assert not table.scale
