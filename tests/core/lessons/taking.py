from dataclasses import replace

from core.experiments.running import run
from core.lessons import LESSONS


class Student:
    """Stands in for the page's controls."""

    def __init__(self, **settings):
        self.settings = settings

    def slider(self, key, label, steps, default, help):
        value = self.settings.pop(key, default)
        assert value in steps
        return value

    choice = slider


def take(id, seed=0, rounds=None, **settings):
    student = Student(**settings)
    lesson = LESSONS[id](student, seed)
    assert not student.settings
    specs = [replace(spec, plan=replace(spec.plan, rounds=rounds or spec.plan.rounds)) for spec in lesson.specs]
    return lesson, [run(spec) for spec in specs]
