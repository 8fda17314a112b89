import uuid

import numpy as np
import pandas as pd
import pytest

from core.ingest.prepare import table
from tests.samples import split_of

HOURS = pd.date_range("2024-01-01", periods=120, freq="h")


def frame(rows=120, **columns):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"x": rng.normal(size=rows), **columns, "y": rng.normal(size=rows)})


@pytest.mark.parametrize(
    ("name", "values", "each", "grouped"),
    [
        ("patient_id", range(60), 8, True),
        ("patient_id", range(5000), 2, True),
        ("subject", range(308, 320), 10, True),
        ("Customer", [f"{a}{b} Ltd" for a in "ABCD" for b in "aeiou"], 200, True),
        ("USERID", range(20), 3, True),
        ("store_id", range(20), 6, True),
        ("column 1", [f"P{i:03}" for i in range(20)], 6, True),
        ("who", [str(uuid.UUID(int=i)) for i in range(20)], 6, True),
        ("who", [f"{a}{b} Smith" for a in "ABCDEFGH" for b in "aeiou"], 2, True),
        ("patient_id", range(60), 1, False),
        ("patient_id", range(3), 20, False),
        ("category_id", range(5), 20, False),
        ("category_id", range(25), 20, False),
        ("subject", ["art", "biology", "chemistry", "drama", "english", "french", "german"], 20, False),
        ("city", [f"{a}{b}ton" for a in "ABCDEFGH" for b in "aeiou"], 10, False),
        ("period", [f"week {i}" for i in range(52)], 3, False),
        ("icd", [f"{a}{i}" for a in "EIJK" for i in range(10, 20)], 10, False),
        ("age", range(20, 80), 8, False),
        ("paid", range(20, 80), 8, False),
        ("years as customer", range(20), 8, False),
        ("patient", np.arange(20) / 7, 8, False),
    ],
)
def test_an_identifier_that_repeats_keeps_its_rows_together(name, values, each, grouped):
    column = np.random.default_rng(0).permutation(np.repeat(list(values), each))
    data = table(frame(len(column), **{name: column}), "y")
    assert (data.group_column, data.split_found) == ((name, True) if grouped else (None, False))
    if grouped:
        train, test = split_of(data, 0)
        assert not set(column[train]) & set(column[test])
        assert [feature.name for feature in data.features] == ["x"]


@pytest.mark.parametrize("when", [HOURS, HOURS[::-1], HOURS.astype(str), HOURS[:60].append(HOURS[:60])], ids=range(4))
def test_a_table_in_date_order_is_tested_on_its_latest_rows(when):
    data = table(frame(when=when), "y")
    train, test = split_of(data, 0)
    assert (data.time_column, data.split_found, data.date_columns) == ("when", True, ())
    assert when[train].max() < when[test].min()


def test_a_found_time_drops_no_row():
    data = table(frame(when=HOURS.where(np.arange(120) % 10 > 0)), "y")
    assert (data.time_column, len(data.y)) == ("when", 120)
    assert (np.diff(data.times) >= 0).all()


def test_other_dates_are_offered():
    data = table(frame(born=np.random.default_rng(0).permutation(HOURS), constant=HOURS[0]), "y")
    assert (data.times, data.date_columns) == (None, ("born",))
    late_class = frame(when=HOURS).assign(y=np.arange(120) > 100)
    assert table(late_class, "y").date_columns == ("when",)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ("patient", None, True, ("when",))),
        ({"groups": False}, (None, "when", True, ())),
        ({"groups": False, "time": False}, (None, None, False, ("when",))),
        ({"time": "when"}, (None, "when", False, ())),
        ({"groups": "ward", "time": False}, ("ward", None, False, ("when",))),
    ],
)
def test_a_choice_beats_a_found_group_which_beats_a_found_time(options, expected):
    data = table(frame(patient=np.arange(120) % 20, ward=np.arange(120) % 4, when=HOURS), "y", **options)
    assert (data.group_column, data.time_column, data.split_found, data.date_columns) == expected


def test_an_identifier_that_is_split_on_request_is_still_named():
    random = np.random.default_rng(0)
    visits = pd.DataFrame({"patient id": np.repeat(np.arange(100, 140), 3), "x": random.random(120), "y": [0, 1] * 60})
    split = table(visits, "y", groups=False)
    assert split.groups is None
    assert any('"patient id" are not kept together' in note for note in split.notes)
    assert not any("not kept together" in note for note in table(visits, "y").notes)
