from streamlit.testing.v1 import AppTest


def a_slider():
    import streamlit as st

    from ui.widgets import controlled, listing

    moves = st.session_state.setdefault("moves", [])
    options = listing({depth: depth for depth in "12345"})
    controlled(st.select_slider, "at", st.session_state.get("shown", "1"), "Depth", moves.append, **options)


def test_a_late_browser_repeating_an_old_value_has_not_moved_the_slider():
    app = AppTest.from_function(a_slider).run()
    old = app.select_slider[0]
    app.session_state["shown"] = "3"
    assert app.run().select_slider[0].value == "3"
    old.set_value("1").run()
    assert app.session_state["moves"] == []
    old.set_value("5").run()
    assert app.session_state["moves"] == ["5"]
