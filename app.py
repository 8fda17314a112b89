"""Page set-up and navigation. Run with `streamlit run app.py`."""

from ui.navigation import navigation

navigation().run()
