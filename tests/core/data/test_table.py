import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import core
from core.data.encoding import Encoder
from core.data.splitting import cut
from tests.samples import blobs, splits, table_of


def test_a_split_is_a_stratified_partition_and_so_is_every_prefix():
    table = core.dataset("titanic")
    for train, test in splits(table, 5):
        assert sorted([*train, *test]) == list(range(1309))
        assert len(test) == 393
        assert np.abs(table.y[train].cumsum() - np.arange(1, 917) * 500 / 1309).max() <= 1.5


def test_groups_stay_whole_in_the_split_and_in_its_halves():
    X, y = blobs(120)
    frame = pd.DataFrame(X).assign(y=y, patient=np.random.default_rng(0).integers(25, size=120))
    table = core.table(frame, "y", groups="patient")
    for train, test in splits(table, 10):
        sides = [*np.split(train, [cut(table.groups[train], 0.5)]), test]
        assert sum(frame.patient[side].nunique() for side in sides) == frame.patient.nunique()


def test_a_split_by_time_tests_only_on_later_rows():
    X, y = blobs(100)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(40, size=100), "D")
    for train, test in splits(core.table(pd.DataFrame(X).assign(y=y, day=days), "y", time="day"), 5):
        assert days[train].max() < days[test].min()


def test_the_fingerprint_notices_one_changed_cell():
    X, y = blobs(5000)
    before = table_of(X, y).fingerprint
    X[3217, 2] += 1e-9
    assert table_of(X, y).fingerprint != before


def test_encoding_equals_scikit_learns_fitted_on_the_training_rows_alone():
    table = core.dataset("titanic")
    rows = table.draw(0, 0, 0.3)
    oracle = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), [0, 2, 3, 4, 5]),
        (OneHotEncoder(drop="if_binary"), [1, 6]),
    ).fit(rows.X_train)
    assert Encoder(rows.X_train, table.features, True)(rows.X_test) == pytest.approx(oracle.transform(rows.X_test))
