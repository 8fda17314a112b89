"""The lab's charting script, which a browser fetches once, and the components that call it."""

import json
import time
import zlib
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from pathlib import Path

import streamlit as st
from plotly.offline import get_plotlyjs_version
from starlette.requests import Request
from starlette.responses import Response
from streamlit.components.v2.types import ComponentRenderer

from core.charts.scripts import chart_script

from .private_hooks import CONNECTION

# The version is in the address, so a browser may keep each file for good.
PLOTLY = f"lab/plotly-{get_plotlyjs_version()}.min.js"
SCRIPT = "\n".join(
    [
        f"const PLOTLY = {json.dumps(PLOTLY)}, CONNECTION = {json.dumps(CONNECTION)};",
        chart_script(),
        *((Path(__file__).parent / name).read_text("utf-8") for name in ("frame.js", "plot.js", "drawing.js")),
    ]
)
CHARTS = f"lab/charts-{zlib.crc32(SCRIPT.encode()):x}.js"
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


def serve_charts(request: Request) -> Response:
    return Response(SCRIPT, media_type="text/javascript", headers=FOR_GOOD)


@cache
def component(function: str) -> ComponentRenderer:
    """One that calls a function of that script. Streamlit sends a component's own script with every update."""
    # Streamlit would take a script of one line for a path.
    script = f"""export default (call) => {{
      import(new URL("{CHARTS}", location.href)).then((lab) => lab.{function}(call));
    }};"""
    return st.components.v2.component(f"lab_{function}", js=script, isolate_styles=False)


def send(function: str, key: str, data: Mapping[str, object], on_act: Callable[[], None] | None = None) -> None:
    """What the script sends back is then in the session's state, under `function-key` and "act"."""
    name = f"{function}-{key}"
    component(function)(key=name, data={**data, "key": key, "version": version(name, repr(data))}, on_act_change=on_act)


def version(key: str, content: Hashable) -> int:
    """Rises with each change. The browser can run a component's updates out of order, and must keep the newest."""
    versions: dict[str, tuple[int, int]] = st.session_state.setdefault("plot-versions", {})
    if versions.get(key, (None,))[0] != (digest := hash(content)):
        versions[key] = digest, time.time_ns() // 1000
    return versions[key][1]
