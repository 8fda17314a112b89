import unicodedata

import numpy as np
import pandas as pd
import pytest

from core.ingest.columns import describe
from core.ingest.labels import Spelling
from core.ingest.prepare import table

CAFE = "Café d'or"


def frame(counts):
    labels = np.repeat(list(counts), list(counts.values()))
    return pd.DataFrame({"x": np.sqrt(np.arange(len(labels))), "y": labels})


@pytest.mark.parametrize(
    ("counts", "merge", "expected"),
    [
        ({CAFE: 30, " café  D’OR": 2, unicodedata.normalize("NFD", CAFE): 9, "tea": 4}, None, {CAFE: 41, "tea": 4}),
        ({">50K": 20, ">50K.": 10, "<=50K.": 10}, None, {"<=50K.": 10, ">50K": 30}),
        ({"AA": 20, "Aa": 40, "aa": 20}, None, {"AA": 20, "Aa": 40, "aa": 20}),
        ({"AA": 81, "Aa": 18, "aa": 1, "--": 2}, None, {"--": 2, "AA": 81, "Aa": 18, "aa": 1}),
        ({"AA": 98, "Aa": 2}, None, {"AA": 98, "Aa": 2}),
        ({"yes": 20, "Yes": 15, "no": 9}, True, {"no": 9, "yes": 35}),
        ({"yes": 40, "Yes": 1, "no": 9}, False, {"Yes": 1, "no": 9, "yes": 40}),
    ],
    ids=range(7),
)
def test_slips_merge_and_common_spellings_stay_apart(counts, merge, expected):
    data = table(frame(counts), "y", merge=None if merge is None else {"y": merge})
    assert dict(zip(data.classes, np.bincount(data.y), strict=True)) == expected


def test_every_spelling_is_listed():
    source = frame({"mW": 20, "MW": 10, "mW.": 1})
    assert describe(source)[1].spellings == (Spelling("MW", "mW", 10, False), Spelling("mW.", "mW", 1, True))
    merged, apart = table(source, "y").notes
    assert merged.endswith('merged: "mW." into "mW".')
    assert 'different labels: "mW" and "MW".' in apart
