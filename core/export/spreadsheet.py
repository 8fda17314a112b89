"""CSV files in which no text can become a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.table import Table
from ..diagnosis.verdicts import judge
from ..experiments.result import Result

# The apostrophe is among them so that removing one leading apostrophe always restores the text.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")


def as_plain_text(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text[:1] in ("\t", "\r", "\n") else text


def result_rows(results: Sequence[Result], verdicts: bool) -> list[dict[str, Any]]:
    """A row a candidate: the columns of `to_frame`, and then its setting in words."""
    rows = []
    for result in results:
        columns = result.columns()
        columns |= {name: ["unlimited" if key is None else key for key in keys] for name, keys in result.keys.items()}
        if result.swept and verdicts:
            columns["verdict"] = [str(verdict or "") for verdict in judge(result).verdicts]
        if result.subject is None:
            columns["seconds"] = result.seconds
        columns["setting"] = [model.description for model, _ in result.candidates]
        columns["rounds"] = result.rounds_done
        rows += [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return rows


def results_csv(results: Sequence[Result], verdicts: bool = True) -> bytes:
    """Homework goes without `verdicts`."""
    first = results[0]
    context = {"metric": first.metric.id, "dataset": first.data.name, "target": first.data.target}
    rows = [row | context for row in result_rows(results, verdicts)]
    return _csv([list(rows[0]), *(row.values() for row in rows)])


def split_columns(table: Table) -> dict[str, Array]:
    columns = {"groups": table.groups, "times": table.times, "tested": table.test_rows}
    return {name: values for name, values in columns.items() if values is not None}


def table_csv(table: Table) -> bytes:
    """The features, the target, and then what decides the split: the rows just as the rounds see them."""
    columns: list[list[Any]] = [
        [
            feature.name,
            *([feature.categories[int(code)] for code in values] if feature.categories else values.tolist()),
        ]
        for feature, values in zip(table.features, table.X.T, strict=True)
    ]
    columns.append([table.target, *([table.classes[code] for code in table.y] if table.classes else table.y.tolist())])
    columns += [[f"({name})", *values.tolist()] for name, values in split_columns(table).items()]
    return _csv(zip(*columns, strict=True))


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    file = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons does not start a cell inside a text.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel the encoding


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and math.isnan(value):
        return ""
    return as_plain_text(value) if isinstance(value, str) else value
