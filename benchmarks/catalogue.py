"""Every sweep that Explore offers on three datasets, at its defaults, by link in Chromium."""

import re

import numpy as np

import core
from core.experiments.plan import plan_for
from core.models.catalogue import models_for

from .stopwatch import timed_tab

COLUMNS = ("Sweep", "Rounds", "First chart", "Finished")
DATASETS = ("moons", "titanic", "diabetes")


def sweeps_of(data):
    profile = plan_for(data)[0].profile
    return [
        f"model={id}&param={name}" for id, model in models_for(profile).items() for name in model.params_for(profile)
    ]


def measure():
    readings = []
    with timed_tab() as timed:
        for query in (f"dataset={name}&{sweep}" for name in DATASETS for sweep in sweeps_of(core.dataset(name))):
            readings.append(timed.open(f"/?{query}&"))
            rounds = re.search(r"(\d+) rounds", timed.tab.page.locator(".st-key-status").inner_text())[1]
            yield f"`{query}`", rounds, *(f"{seconds:.2f} s" for seconds in readings[-1])
    for name, share in {"Median": 50, "Three quarters within": 75, "Slowest": 100}.items():
        yield f"{name}, of {len(readings)}", "", *(f"{s:.2f} s" for s in np.percentile(readings, share, axis=0))
