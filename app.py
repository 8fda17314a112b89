"""The app. `make run` starts it, as does `streamlit run app.py --server.address 127.0.0.1`."""

import streamlit as st

from core.jobs.memory import share_one_heap
from ui.navigation import navigation
from ui.server import MIDDLEWARE, ROUTES, lifespan
from ui.turns import in_turn
from ui.visitor import current_visitor


def show_page() -> None:
    # Reading a visitor's own file can take seconds, for which nobody else should wait.
    with in_turn(current_visitor().locker.is_empty):
        navigation().run()


share_one_heap()
app = st.App(show_page, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
