import json

import plotly.graph_objects as go

from core.charts.style import enlarged, to_json


def assert_drawable(chart):
    """Plotly's validators accept the figure as the browser gets it."""
    spec = json.loads(to_json(enlarged(chart.figure, 1.35)))
    assert len(go.Figure(spec).data) == len(chart.figure["data"]) > 0


def trace(chart, name):
    return next(trace for trace in chart.figure["data"] if trace.get("name") == name)
