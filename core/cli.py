"""The `overfit-lab` command."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

from .errors import InputError
from .jobs.cluster import cluster_scheduler
from .jobs.memory import share_one_heap, shared_budget
from .jobs.resources import LIMIT_VARIABLE
from .jobs.scheduler import Scheduler, shared_scheduler
from .words import say

APP = Path(__file__).resolve().parent.parent / "app.py"


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="overfit-lab", description=say("cli.description"))
    parser.add_argument("--port", type=int, metavar="N", help=say("cli.port"))
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help=say("cli.host"))
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=say("cli.allow_host"))
    parser.add_argument("--no-browser", action="store_true", help=say("cli.no_browser"))
    parser.add_argument("--memory", metavar="MB", help=say("cli.memory"))
    parser.add_argument("--scheduler", metavar="ADDRESS", help=say("cli.scheduler"))
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 65536:
        parser.error(say("cli.bad_port"))
    return options


def streamlit_arguments(options: argparse.Namespace) -> list[str]:
    return [
        "run",
        str(APP),
        f"--server.address={options.host}",
        f"--server.headless={options.no_browser}",
        # The welcome prints the address. For a wildcard it would look up the machine's public one.
        f"--logger.hideWelcomeMessage={options.host in ('0.0.0.0', '::')}",
        *(f"--server.allowedHosts={name}" for name in options.allow_host),
        *([] if options.port is None else [f"--server.port={options.port}"]),
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    share_one_heap()
    _alias_as_core()
    make = (lambda: cluster_scheduler(options.scheduler)) if options.scheduler else Scheduler.local
    if options.memory:
        os.environ[LIMIT_VARIABLE] = options.memory
    try:
        shared_budget()
        scheduler = shared_scheduler(make)
    except InputError as error:
        sys.exit(f"overfit-lab: {error}")
    print(say("cli.starting"), flush=True)
    # Ctrl-C is the usual way to stop, so it is no failure.
    with closing(scheduler), suppress(click.Abort):
        streamlit = importlib.import_module("streamlit.web.cli")
        streamlit.main(streamlit_arguments(options), prog_name="overfit-lab", standalone_mode=False)


def _alias_as_core() -> None:
    """Let the app's `import core` find these very modules.

    Installed, they are `overfit_lab.core`. A second copy would have a lab of its own, and its tasks would
    carry a name that a cluster's workers cannot import.
    """
    package = sys.modules[str(__package__)]
    sys.modules["core"] = package
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        sys.modules["core" + module.name.removeprefix(package.__name__)] = importlib.import_module(module.name)


if __name__ == "__main__":
    main()
