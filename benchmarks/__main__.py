"""Run the benchmarks, and print each as a Markdown table."""

import argparse
import importlib

PARTS = ("truth", "sweeps", "pages", "catalogue", "large", "classroom", "memory", "tables")


def row(cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in parts:
        part = importlib.import_module(f"benchmarks.{name}")
        print(f"\n## {name.capitalize()}\n")
        row(part.COLUMNS)
        row(["---"] * len(part.COLUMNS))
        for cells in part.measure():
            row(cells)


if __name__ == "__main__":
    main()
