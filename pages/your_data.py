from ui.navigation import page

with page("your_data") as form:
    pass
