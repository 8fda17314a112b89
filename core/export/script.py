"""A script that repeats an experiment with plain scikit-learn. Users' text enters it only through `repr`."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from ..data.table import Table
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from .script_data import TABLE_FILE, Code, add_rows, needs_table_file
from .script_models import add_models
from .script_scoring import add_scoring

TIES = {
    "knn": "Where rows are equally near, scikit-learn may pick other neighbours than the lab.",
    "depth": "The lab reads every depth from one full tree, which breaks ties between equally good splits "
    "(and draws random features) differently.",
    "polynomial": "At very high degrees, rounding matters more here than in the lab's orthogonal fit.",
}


def script(results: Sequence[Result]) -> str:
    first, code = results[0], Code()
    add_rows(code, first.plan)
    add_models(code, results)
    add_scoring(code, first)
    needs_file = isinstance(first.data, Table) and needs_table_file(first.data)
    head = [f'"""{_docstring(results, needs_file)}\n"""', "", "from collections import defaultdict"]
    if needs_file:
        head.append("from pathlib import Path")
    if any("-> Self" in block for block in code.blocks):
        head.append("from typing import Self")
    head += ["", "import numpy as np", "import pandas as pd"]
    for module, pairs in groupby(sorted(code.imports), key=lambda pair: pair[0]):
        head.append(f"from {module} import {', '.join(name for _, name in pairs)}")
    head += ["", f"ROUNDS, SEED = {first.done or first.plan.rounds}, {first.plan.seed}"]
    return "\n\n\n".join(["\n".join(head), *code.blocks]) + "\n"


def _docstring(results: Sequence[Result], needs_file: bool) -> str:
    first = results[0]
    causes = {setting.model.id for result in results for setting in result.settings}
    if isinstance(first, Sweep) and first.param.name == "max_depth" and first.spec.setting.shared_fit("max_depth"):
        causes.add("depth")
    caveats = [text for cause, text in TIES.items() if cause in causes]
    paragraphs = [
        f"Repeats an experiment from Overfit Lab with plain scikit-learn, and prints its {first.metric.name}."
    ]
    if needs_file:
        paragraphs.append(
            f"It reads {TABLE_FILE} from its own folder. That is the download named Table for the script."
        )
    allowance = ", but for a small difference that ties or rounding allow" if caveats else ""
    paragraphs.append(" ".join([f"The rounds are the lab's own, so the numbers match the page{allowance}.", *caveats]))
    return "\n\n".join(textwrap.fill(paragraph, 105) for paragraph in paragraphs)
