"""Results in, Plotly figures out."""

from typing import TYPE_CHECKING

from ..experiments.comparison import Comparison
from ..experiments.learning import LearningCurve
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from .compare import score_bars
from .curves import error_chart, learning_chart

if TYPE_CHECKING:
    import plotly.graph_objects as go


def main_figure(result: Result) -> "go.Figure":
    import plotly.graph_objects as go

    if isinstance(result, Sweep):
        chart = error_chart(result)
    elif isinstance(result, LearningCurve):
        chart = learning_chart([result])
    else:
        assert isinstance(result, Comparison)
        chart = score_bars(result)
    return go.Figure(chart.figure).update_layout(
        template="none", title=chart.title, height=420, margin_t=90, paper_bgcolor="white"
    )
