"""A class on one server."""

import asyncio
import itertools
import random
import statistics
import time
from urllib.parse import urlencode

import numpy as np

from core.lessons import LESSONS
from tests.serving import alive, serve
from tests.waiting import until

from .usage import megabytes, memory_samples, processor_seconds, seconds_until_quiet
from .visitors import fetch_scripts, visit

COLUMNS = ("Case", "Measured")
CLASS_SIZE = 120
LESSON_SECONDS, SECONDS_BETWEEN_CHANGES = 300, 20
LESSON = "lessons?lesson=neighbours&guess=skip"
MOONS = "dataset=moons&model=knn&param=n_neighbors&from=1&to=30&rounds=30"
SHARED = "dataset=redundant-1k&model=forest&rounds=30"
SLOWEST = (
    "dataset=redundant-5k&model=mlp&param=max_iter&from=1&to=5000&mlp.hidden_layer_sizes=500&test_share=0.1&rounds=200"
)
_seeds = itertools.count(1)


def fresh(query=""):
    """With a seed of its own, so that no result comes from the cache."""
    return f"{query}&seed={next(_seeds)}".lstrip("&")


async def one_visit(server, query):
    """The seconds from connecting to the last round, and the visitor."""
    start = time.perf_counter()
    async with visit(server) as visitor:
        await visitor.finish(query)
        return time.perf_counter() - start, visitor


async def together(server, queries):
    return zip(*await asyncio.gather(*(one_visit(server, query) for query in queries)), strict=True)


async def usual_seconds(server):
    return statistics.median([(await one_visit(server, fresh()))[0] for _ in range(9)])


async def one_visitor(server):
    with memory_samples(lambda: server.family) as memory:
        await usual_seconds(server)
    yield "One visitor on the default page: peak memory", f"{max(memory):.0f} MB"


async def different_sweeps(server):
    waits, errors = [], 0
    before = [processor_seconds(part) for part in (server.family[:1], server.family[1:])]
    with memory_samples(lambda: server.family) as memory:
        for _ in range(3):
            seconds, visitors = await together(server, [fresh(MOONS) for _ in range(CLASS_SIZE)])
            waits += seconds
            errors += sum(bool(visitor.errors) for visitor in visitors)
    yield f"{CLASS_SIZE} different kNN sweeps at once: 95% finish within", f"{np.percentile(waits, 95):.1f} s"
    after = [processor_seconds(part) for part in (server.family[:1], server.family[1:])]
    own, workers = (1000 * (end - start) / len(waits) for start, end in zip(before, after, strict=True))
    yield "The same: processor time for each visitor", f"{own:.0f} ms in the server, {workers:.0f} ms in workers"
    yield "The same: visitors who see an error", errors
    yield "The same: peak memory", f"{max(memory):.0f} MB"


async def one_link(server):
    work = []
    for size in (1, CLASS_SIZE):
        seconds_until_quiet(server)
        before = processor_seconds(server.family[1:])
        _, visitors = await together(server, [fresh(SHARED)] * size)
        work.append(processor_seconds(server.family[1:]) - before)
    watched = sum(any(0 < done < rounds for done, rounds in visitor.progress) for visitor in visitors)
    yield f"{CLASS_SIZE} on one link: worker time, against one visitor's", f"{work[1] / work[0]:.1f} times"
    yield "The same: visitors who see it progress", watched


async def fairness(server):
    alone = await usual_seconds(server)
    async with visit(server) as slow:
        await slow.insist(fresh(SLOWEST))
        await asyncio.sleep(10)
        with memory_samples(lambda: server.family) as memory:
            beside = await usual_seconds(server)
    yield "The default page beside the slowest MLP sweep", f"{beside:.2f} s, and {alone:.2f} s alone"
    yield "The same: peak memory", f"{max(memory):.0f} MB"


async def giving_up(server):
    ways = {"Stop": lambda v: v.press("Stop"), "a changed control": lambda v: v.open(fresh()), "a closed tab": None}
    for name, give_up in ways.items():
        seconds_until_quiet(server)
        async with visit(server) as visitor:
            await visitor.insist(fresh(SLOWEST))
            await asyncio.sleep(5)
            await (give_up(visitor) if give_up else visitor.close())
            seconds = await asyncio.to_thread(seconds_until_quiet, server)
        yield f"Processor idle after {name}, in mid-fit", f"{seconds:.1f} s"


async def many_runs(server):
    memory = []
    for _ in range(5):
        for _ in range(20):
            await together(server, [fresh(MOONS) for _ in range(5)])
        memory.append(f"{megabytes(server.family):.0f}")
    yield "Memory after each 100 of 500 different runs", f"{', '.join(memory)} MB"


async def a_lesson(server):
    """Each student arrives within the first 20 s. Every 20 s they then draw a new sample, pick a point or move k."""
    waits, errors = [], []

    async def student(number):
        choices, settings = random.Random(number), {"seed": 0}
        await asyncio.sleep(number / CLASS_SIZE * SECONDS_BETWEEN_CHANGES)
        await asyncio.to_thread(fetch_scripts, server)
        async with visit(server) as visitor:
            for _ in range(LESSON_SECONDS // SECONDS_BETWEEN_CHANGES):
                start = time.perf_counter()
                await visitor.open(f"{LESSON}&{urlencode(settings)}")
                await visitor.drawn(lambda: any(done for done, _ in visitor.progress))
                waits.append(time.perf_counter() - start)
                await asyncio.sleep(SECONDS_BETWEEN_CHANGES - waits[-1])
                point = {"x1": round(choices.uniform(-1, 2), 2), "x2": round(choices.uniform(-1, 1), 2)}
                settings |= choices.choice([{"seed": settings["seed"] + 1}, point, {"k": choices.randint(1, 99)}])
            errors.extend(visitor.errors)

    async with visit(server) as slow:
        await slow.insist(fresh(SLOWEST))
        with memory_samples(lambda: server.family) as memory:
            await asyncio.gather(*map(student, range(CLASS_SIZE)))
    case = f"{CLASS_SIZE} in a lesson for five minutes, beside the slowest MLP sweep: 95% of changes draw within"
    yield case, f"{np.percentile(waits, 95):.1f} s"
    yield "The same: errors", len(errors)
    yield "The same: peak memory in each minute", f"{', '.join(f'{max(m):.0f}' for m in np.array_split(memory, 5))} MB"


async def a_second_class(server):
    """It draws the samples that the first did. So no result is new, and whatever still grows is a leak."""
    *_, (_, memory) = await rows(server, a_lesson)
    yield "A second class after them, on the same samples: peak memory in each minute", memory


async def the_other_lessons(server):
    """Each student takes the first experiment of every other lesson, on one of four samples."""
    slowest, others = "lessons?lesson=five-models&guess=skip", [id for id in LESSONS if id != "five-models"]
    first, _ = await one_visit(server, slowest)
    with memory_samples(lambda: server.family) as memory:
        for id in others:
            await together(server, [f"lessons?lesson={id}&guess=skip&seed={i % 4}" for i in range(CLASS_SIZE)])
    again, _ = await one_visit(server, slowest)
    yield (
        f"`five-models` at first, and again after {CLASS_SIZE} took the other lessons",
        f"{first:.1f} s, {again:.2f} s",
    )
    yield "The same: peak memory", f"{max(memory):.0f} MB"


async def rows(server, case):
    return [row async for row in case(server)]


def measure():
    for cases in (
        (one_visitor, different_sweeps, many_runs),
        (one_link, fairness, giving_up),
        (a_lesson, a_second_class),
        (the_other_lessons,),
    ):
        with serve() as server:
            asyncio.run(one_visit(server, fresh()))
            for case in cases:
                seconds_until_quiet(server)
                yield from asyncio.run(rows(server, case))
            family = server.family
        start = time.perf_counter()
        until(lambda family=family: not any(map(alive, family)))
    yield "Workers gone after the server is killed", f"{time.perf_counter() - start:.1f} s"
