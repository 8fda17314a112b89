"""Run experiments to the end, here or on any `concurrent.futures.Executor`."""

from collections.abc import Sequence
from concurrent.futures import Executor, as_completed
from typing import Protocol, TypeVar

from .plan import Experiment
from .result import Result
from .rounds import run_units
from .tally import Summary, Tally

R = TypeVar("R", bound=Result, covariant=True)


class Spec(Protocol[R]):
    """A question: the experiments that answer it, and how to read their rounds."""

    @property
    def experiments(self) -> list[Experiment]: ...

    def result(self, summaries: Sequence[Summary]) -> R: ...


def total_seconds(specs: Sequence[Spec[Result]]) -> float:
    return sum(experiment.seconds for spec in specs for experiment in spec.experiments)


def run(spec: Spec[R], executor: Executor | None = None) -> R:
    tallies = [Tally(experiment) for experiment in spec.experiments]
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
    result = spec.result([tally.summary() for tally in tallies])
    result.require_scores()
    return result
