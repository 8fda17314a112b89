from ui.navigation import page

with page("lessons") as form:
    pass
