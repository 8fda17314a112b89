import csv
import io

import pandas as pd
import pytest

import core
from core.export.spreadsheet import as_plain_text, results_csv, table_csv
from tests.samples import HOSTILE_TARGET, hostile_frame


def test_the_csv_holds_the_frames_numbers():
    result = core.sweep(core.dataset("moons"), "tree", "max_depth", [1, 4, None], rounds=10).complete
    saved, frame = pd.read_csv(io.BytesIO(results_csv([result]))), result.to_frame().drop(columns="value")
    assert list(saved.value) == ["1", "4", "unlimited"]
    assert saved[frame.columns].to_numpy() == pytest.approx(frame.to_numpy())
    assert list(saved.verdict) == result.verdicts


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_text_that_a_spreadsheet_would_run_is_guarded(text):
    assert as_plain_text(text) == f"'{text}"


def test_no_cell_of_a_users_text_starts_a_formula():
    data = core.table(hostile_frame(), HOSTILE_TARGET, name="=evil.csv")
    for content in (table_csv(data), results_csv([core.compare(data, ["knn"], rounds=2)])):
        cells = pd.Series([cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row])
        texts = cells[pd.to_numeric(cells, errors="coerce").isna()]
        assert any(text.startswith("'=") for text in texts)
        assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)


def test_homework_gets_the_numbers_without_the_verdicts():
    result = core.sweep(core.dataset("sine"), "polynomial", "degree", [1, 3], rounds=5)
    shown, hidden = (pd.read_csv(io.BytesIO(results_csv([result], verdicts))) for verdicts in (True, False))
    assert hidden.equals(shown.drop(columns="verdict"))
