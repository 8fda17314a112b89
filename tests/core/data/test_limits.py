import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.data.reading import read_table
from core.errors import InputError

UNDER_A_CAP = """
import json, pathlib, resource, sys, time
import psutil
from core.data.reading import read_table
from core.errors import InputError

read_table(b"a,b\\n1,2\\n")  # loads the libraries
cap = psutil.Process().memory_info().vms + 500 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
outcomes = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    start = time.process_time()
    try:
        read_table(path)
    except InputError as error:
        outcomes[path.name] = str(error), time.process_time() - start
print(json.dumps(outcomes))
"""


def write_workbook(path, rows, strings=""):
    """A workbook with hand-made XML, since no library writes one like these quickly."""
    openpyxl.Workbook().save(blank := io.BytesIO())
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
    }
    with zipfile.ZipFile(blank) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, True, 1) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced RLIMIT_AS")
def test_refusals_are_quick_under_a_cap_on_memory(tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(4 * 2**30)
    (tmp_path / "long.csv").write_bytes(b"10,20\n" * 8_000_000)
    (tmp_path / "wide.csv").write_bytes(b"ab," * 15_000_000)
    corner = '<row r="1"><c r="A1"><v>1</v></c></row><row r="{1}"><c r="{0}{1}"><v>1</v></c></row>'
    write_workbook(tmp_path / "corner.xlsx", corner.format("XFD", 1_048_576))
    write_workbook(tmp_path / "sparse.xlsx", corner.format("SF", 200_000))
    write_workbook(tmp_path / "packed.xlsx", " " * 53_000_000)
    repeats = '<row><c t="s"><v>0</v></c></row>' * 100_000
    write_workbook(tmp_path / "strings.xlsx", repeats, f"<si><t>{'x' * 30_000}</t></si>")
    repeated = pa.table({"a": pa.DictionaryArray.from_arrays(np.zeros(200_000, "int32"), ["x" * 500_000])})
    pq.write_table(repeated, tmp_path / "dictionary.parquet")
    pq.write_table(repeated, tmp_path / "text.parquet", store_schema=False)
    pq.write_table(pa.table(dict.fromkeys(map(str, range(60)), np.zeros(200_000))), tmp_path / "runs.parquet")
    pq.write_table(pa.table({"a": np.zeros(200_001)}), tmp_path / "long.parquet")

    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, tmp_path],
        cwd=Path(__file__).parents[3],
        # Arrow's own allocator reserves address space by the gigabyte, which the cap would count.
        env=os.environ | {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    outcomes = json.loads(run.stdout)
    causes = {
        "huge.csv": "larger than 50 MB",
        "long.csv": "more than 200,000 rows",
        "long.parquet": "more than 200,000 rows",
        "wide.csv": "more than 500 columns",
        "corner.xlsx": "row 1,048,576 and column 16,384",
        "sparse.xlsx": "row 200,000 and column 500",
    }
    for path in tmp_path.iterdir():
        message, seconds = outcomes[path.name]
        assert causes.get(path.name, "larger than 50 MB once unpacked") in message
        assert seconds < 5
        path.unlink()


def test_the_limit_on_rows_is_exact():
    data = b"x,y\n" + b"1,2\n" * 200_000
    assert len(read_table(data)) == 200_000
    with pytest.raises(InputError, match="more than 200,000 rows"):
        read_table(data + b"1,2\n")


def test_too_many_columns():
    with pytest.raises(InputError, match="more than 500 columns"):
        read_table((b"1," * 500 + b"1\n") * 3)
