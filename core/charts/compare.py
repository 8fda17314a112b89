"""Several models side by side: their scores, their parts and their Pareto front."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..experiments import rounds, statistics
from ..experiments.comparison import Comparison
from ..metrics import METRICS, Metric
from ..wording.measures import bias_label
from ..wording.notes import parts_notes, ratio_notes, sum_in_numbers
from ..words import capital, listed, number, ratio_text, say
from .axes import error_top, round_up
from .labels import beside_points
from .style import (
    BIAS,
    GOOD,
    GRID,
    INK,
    NOISE,
    OFF_SCALE,
    TEST,
    TRAIN,
    VARIANCE,
    Chart,
    PlotlyDict,
    axis,
    bars,
    dots,
    faded,
    figure,
    joined,
    label,
    level,
    line,
    short,
    text,
    ticks,
)

# A model has one row of the chart, with its name above its line or bar. These are in rows and in pixels.
NAME_ABOVE, ROW_HEIGHT, MARGINS = 0.46, 44, 90
# As shares of the width: where the lines end, and the right edges of the columns of numbers.
LINES_END, COLUMNS = 0.57, (0.72, 0.86, 1.0)
# So that a slight lead looks slight, an axis of the front spans at least this much of the best error, ratios or time.
LEAST_OF_ERROR, LEAST_RATIOS, LEAST_DECADES = 0.4, 0.1, 0.5


def ranking(result: Comparison) -> Array:
    """The best test score first, and last those with no result."""
    return np.argsort(np.where(result.usable, result.metric.error(result.test), np.inf), kind="stable")


def rows_height(count: int) -> int:
    return MARGINS + ROW_HEIGHT * count


def _row_names(
    result: Comparison, order: Array, names: Sequence[str], detail: Callable[[int], str] = lambda _: ""
) -> list[PlotlyDict]:
    labels = []
    for row, i in enumerate(order.tolist()):
        if not result.usable[i]:
            words = say("compare.failed" if result.rounds_done[i] else "compare.waiting", name=names[i])
        else:
            words = say("compare.detailed", name=names[i], detail=detail(i)) if detail(i) else names[i]
        labels.append(_in_row(words, 0, row - NAME_ABOVE, "left"))
    return labels


def _in_row(words: str, x: float, y: float, anchor: str) -> PlotlyDict:
    return label(words, x, y, xref="paper", xanchor=anchor, borderpad=0, font={"size": 14})


def _by_rows(traces: Sequence[PlotlyDict], x_axis: PlotlyDict, count: int, **layout: object) -> PlotlyDict:
    x_axis |= {"showgrid": False, "showline": True, "linecolor": NOISE, "ticks": "outside", "tickcolor": NOISE}
    y_axis = axis("", (count - 0.6, -0.7), visible=False)
    drawn = figure(traces, x_axis, y_axis, rows_height(count))
    drawn["layout"] |= {"margin": {"l": 8, "r": 8, "t": 26, "b": 50}, **layout}
    return drawn


def scores_chart(result: Comparison, recommended: int | None = None) -> Chart:
    """A line from train to test for each model. The numbers stand in columns, where nothing can cover them."""
    metric, order = result.metric, ranking(result)
    ran = order[result.usable[order]]
    rows, top = np.arange(len(ran)), error_top([result], metric)

    def placed(errors: Array) -> Array:
        return metric.error(np.minimum(errors[ran], top))

    train, test = (placed(metric.error(scores)) for scores in (result.train, result.test))
    band = np.column_stack([placed(statistics.quantile(result.errors(), share)) for share in (0.1, 0.9)])
    levels = joined(np.column_stack([rows, rows]))
    span = _padded(np.concatenate([train, test, band.ravel()]), 0.06, True)
    traces = [
        line(joined([span] * len(ran)), levels, GRID, width=1),
        line(joined(band), levels, faded(TEST, 0.22), width=12),
        line(joined(np.column_stack([train, test])), levels, NOISE, width=3),
    ]
    for side, x, scores, marker in (
        ("train", train, result.train, {"color": TRAIN, "symbol": "square", "size": 11}),
        ("test", test, result.test, {"color": TEST, "size": 12}),
    ):
        score = say(f"compare.{side}-score", metric=metric.name)
        tips = [
            say("compare.scores.tip", name=text(result.names[i]), score=score, value=metric.show(scores[i]))
            for i in ran
        ]
        traces.append(dots(x, rows, marker, say(f"compare.{side}"), tips))
    if (off := metric.error(result.test)[ran] > top).any():
        traces.append(_off_scale(test[off], rows[off], not metric.higher_is_better))
    if recommended is not None:
        ring = {"symbol": "circle-open", "size": 16, "color": GOOD, "line": {"width": 2.5}}
        traces.append(dots(test[ran == recommended], rows[ran == recommended], ring, say("compare.scores.recommended")))

    labels = _row_names(result, order, [short(name, 32) for name in result.names])
    columns = {
        "train": [metric.show(score) for score in result.train[ran]],
        "test": [metric.show(score) for score in result.test[ran]],
        "ratio": [say("compare.unknown") if np.isnan(ratio) else ratio_text(ratio) for ratio in result.ratio[ran]],
    }
    for edge, (name, cells) in zip(COLUMNS, columns.items(), strict=True):
        labels.append(_in_row(f"<b>{say(f'compare.{name}')}</b>", edge, -NAME_ABOVE, "right"))
        labels += [_in_row(cell, edge, row, "right") for row, cell in enumerate(cells)]
    x_axis = axis(text(capital(metric.name)), span, domain=[0, LINES_END], nticks=5, tickangle=0)
    about = say("compare.scores.about", formula=metric.ratio_formula)
    drawn = _by_rows(traces, x_axis, len(order), annotations=labels)
    return Chart(say("compare.scores.title"), about, drawn, ratio_notes(result))


def _off_scale(x: Array, y: Array, to_the_right: bool = True) -> PlotlyDict:
    marker = {"symbol": "triangle-right" if to_the_right else "triangle-left", "size": 14, "color": INK}
    return dots(x, y, marker, OFF_SCALE, cliponaxis=False, showlegend=False)


def model_parts_chart(result: Comparison, ranked: bool = False, names: Sequence[str] = ()) -> Chart:
    """A stacked bar for each model, with its sum written above it."""
    order, names = ranking(result) if ranked else np.arange(len(result.names)), names or result.names
    rows, top = np.arange(len(order)), error_top([result], result.loss)
    bias, variance, noise = (np.where(result.usable, part, np.nan)[order] for part in result.parts)
    layers = [(bias_label(result), bias, BIAS), (say("verdicts.variance"), variance, VARIANCE)]
    layers += [(say("compare.parts.noise"), noise, NOISE)] * result.knows_truth
    traces = []
    for part, values, colour in layers:
        tips = [
            say("compare.parts.tip", name=text(names[i]), part=part, value=number(value))
            for i, value in zip(order.tolist(), values, strict=True)
        ]
        traces.append(bars(np.minimum(values, 2 * top), rows, colour, part, tips, orientation="h", width=0.42))
    if (off := np.nansum(np.maximum([bias, variance, noise], 0), axis=0) > top).any():
        traces.append(_off_scale(np.full(off.sum(), top), rows[off]))
    labels = _row_names(result, order, [short(name, 24) for name in names], lambda i: sum_in_numbers(result, i))
    title = say("compare.test-score", metric=result.loss.error_name)
    x_axis = axis(title, (1.15 * np.nanmin(variance, initial=0), top))
    drawn = _by_rows(traces, x_axis, len(order), annotations=labels, barmode="relative")
    drawn["layout"]["margin"]["r"] = 24
    return Chart(say("compare.parts.title"), say("compare.parts.about"), drawn, parts_notes(result))


@dataclass(frozen=True)
class SecondAxis:
    title: str
    values: Array
    higher_is_better: bool
    least_span: float

    @property
    def merit(self) -> Array:
        return self.values if self.higher_is_better else -self.values


def second_axis(result: Comparison, against: str) -> SecondAxis:
    """`against` is "ratio", "time" or a metric's id."""
    if against == "ratio":
        return SecondAxis(say("compare.front.ratio"), result.ratio, True, LEAST_RATIOS)
    if against == "time":
        return SecondAxis(say("compare.front.time"), np.maximum(result.seconds, 1e-4), False, LEAST_DECADES)
    metric = METRICS[against]
    values = statistics.mean(result.by_round(rounds.TEST, metric))
    title = say("compare.test-score", metric=metric.name)
    return SecondAxis(title, values, metric.higher_is_better, _least_span(metric, values))


def _least_span(metric: Metric, scores: Array) -> float:
    return LEAST_OF_ERROR * np.fmin.reduce(metric.error(scores))


def pareto_chart(result: Comparison, against: str = "ratio") -> Chart:
    second, metric = second_axis(result, against), result.metric
    front = result.front(second.merit)
    x, y = np.log10(second.values) if against == "time" else second.values, result.test
    # One exploding model would squeeze all the others into a corner.
    in_scale = metric.error(y) <= error_top([result], metric)
    drawn = result.usable & ~np.isnan(x) & in_scale
    across = _padded(x[drawn], 0.22, second.higher_is_better, second.least_span)
    spans = np.array([across, _padded(y[drawn], 0.2, metric.higher_is_better, _least_span(metric, y))])
    along_front = [i for i in np.argsort(x) if front[i] and drawn[i]]
    traces = [line(second.values[along_front], y[along_front], GOOD, width=2, dash="dot")]
    for name, which, marker in (
        (say("compare.front.on"), front & drawn, {"color": GOOD, "size": 13}),
        (say("compare.front.off"), ~front & drawn, {"color": NOISE, "size": 10, "symbol": "x"}),
    ):
        tips = [
            say(
                "compare.front.tip",
                name=text(result.names[i]),
                metric=metric.name,
                score=metric.show(y[i]),
                axis=second.title,
                value=number(second.values[i]),
            )
            for i in np.flatnonzero(which).tolist()
        ]
        traces.append(dots(second.values[which], y[which], marker, name, tips))

    def share(places: Array) -> Array:
        return (places - spans[:, 0]) / (spans[:, 1] - spans[:, 0])

    order = [i for i in ranking(result) if drawn[i]]
    names, places = [short(result.names[i]) for i in order], [(x[i], y[i]) for i in order]
    lines = list(pairwise(share(np.column_stack([x, y])[along_front])))
    shapes = [level(result.constant)] if min(spans[1]) < result.constant < max(spans[1]) else []
    if shapes:
        names.append(say("compare.front.constant"))
        places.append((spans[0].mean(), result.constant))
        left, right = share(np.column_stack([spans[0], [result.constant] * 2]))
        lines.append((left, right))
    moves = beside_points(names, share(np.reshape(places, (-1, 2))), lines)
    labels = [label(name, *place) | move for name, place, move in zip(names, places, moves, strict=True)]
    plain = {"showgrid": False, "showline": True, "linecolor": NOISE, "ticks": "outside", "tickcolor": NOISE}
    x_ticks = _log_ticks(spans[0]) if against == "time" else _possible_ticks(METRICS.get(against), spans[0])
    x_axis = axis(second.title, spans[0], **plain | x_ticks)
    y_title = say("compare.test-score", metric=metric.name)
    y_axis = axis(y_title, spans[1], automargin=True, **plain | _possible_ticks(metric, spans[1]))
    left_out = {
        "no-value": np.isnan(x) & in_scale,
        "off-scale": ~in_scale,
        "useless": ~result.beats_constant & (result.rounds_done == result.plan.rounds),
    }
    notes = [
        say(f"compare.front.{why}", names=listed(named))
        for why, which in left_out.items()
        if (named := result.named(result.usable & which))
    ]
    figure_ = figure(traces, x_axis, y_axis, annotations=labels, shapes=shapes)
    return Chart(say("compare.front.title"), say("compare.front.about"), figure_, notes)


def _possible_ticks(metric: Metric | None, span: Array) -> PlotlyDict:
    """The room for names may reach past a perfect score, but the numbers stop there."""
    if metric is None or metric.error(span).min() >= 0:
        return {}
    return {"tickvals": metric.error(round_up(np.ptp(span) / 6, (1, 2, 5, 10)) * np.arange(7))}


def _log_ticks(span: Array) -> PlotlyDict:
    steps = (1, 2, 5) if np.ptp(span) < 1.7 else (1,)
    marks = [step * 10.0**power for power in range(-4, 5) for step in steps]
    return {"type": "log", **ticks(marks, [number(mark, trim=True) for mark in marks])}


def _padded(values: Array, room: float, higher_is_better: bool, least: float = 0) -> tuple[float, float]:
    values = values[~np.isnan(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    pad = max(room * ((high - low) or 0.1 * abs(high) or 1), (least - (high - low)) / 2)
    return (low - pad, high + pad) if higher_is_better else (high + pad, low - pad)
