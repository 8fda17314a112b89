"""Run experiments to the end, here or on any `concurrent.futures.Executor`."""

from collections.abc import Sequence
from concurrent.futures import Executor, as_completed

from .plan import Experiment
from .rounds import run_units
from .tally import Summary, Tally


def run(experiments: Sequence[Experiment], executor: Executor | None = None) -> list[Summary]:
    tallies = [Tally(experiment) for experiment in experiments]
    work = [(tally, batch) for tally in tallies for batch in tally.experiment.batches()]
    if executor is None:
        for tally, batch in work:
            tally.add(run_units(tally.experiment, batch))
    else:
        futures = {executor.submit(run_units, tally.experiment, batch): tally for tally, batch in work}
        try:
            for future in as_completed(futures):
                futures.pop(future).add(future.result())
        finally:
            for future in futures:
                future.cancel()
    return [tally.summary() for tally in tallies]
