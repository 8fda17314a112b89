from types import SimpleNamespace

import core
from core.diagnosis.references import references
from core.diagnosis.verdicts import judge
from core.experiments.plan import plan_for
from core.experiments.rounds import run_rounds
from core.experiments.sweep import sweep_of
from core.jobs.job import Job
from ui import live


def test_a_whole_picture_is_held_for_a_while_but_the_last_comes_at_once(monkeypatch):
    sweep = sweep_of(*plan_for(core.dataset("sine"), rounds=4), "polynomial", "degree")
    job, clock = Job(*sweep.experiments), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(live, "time", clock)
    watch = live.Watch(SimpleNamespace(stopped={}, watch=lambda _: [job]), [sweep])

    def shown(now, *rounds):
        job.add(run_rounds(job.experiment, rounds))
        clock.monotonic = lambda: now
        return watch.results()[0].rounds_done.min()

    assert [shown(2, 0), shown(2.9, 1), shown(3.1), shown(3.2, 2), shown(3.3, 3)] == [1, 1, 2, 2, 4]


def test_a_run_whose_reference_fits_are_cached_still_asks_for_those_that_follow_from_them():
    jobs = {}

    def cached(experiments):
        for experiment in (e for e in experiments if e.key not in jobs):
            jobs[experiment.key] = Job(experiment)
            jobs[experiment.key].add(run_rounds(experiment, range(experiment.plan.rounds)))
        return [jobs[experiment.key] for experiment in experiments]

    sweep = sweep_of(*plan_for(core.dataset("circles"), rounds=6), "logistic", "C", [1])
    watch = live.Watch(SimpleNamespace(stopped={}, watch=cached), [sweep])
    assert watch.ended()
    (result,) = watch.results()
    assert any(references(result).reruns)
    assert judge(result).settled
