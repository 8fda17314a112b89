"""Bias and variance, Compare and Learning curve, and the frame around every page."""

import re

from playwright.sync_api import expect

from tests.browser.looking import bottom, label_clashes, serious_barriers
from tests.waiting import until

LAST_TRACE = "charts => charts.slice(0, 2).map(chart => Array.from(chart._fullData.at(-1).y))"


def test_settings_carry_over_and_one_press_of_back_undoes_one_step(visit):
    tab = visit("/bias_variance?dataset=iris&model=tree&rounds=2").finished()
    steps = [tab.page.url]
    tab.go_to("Learning curve")
    tab.finished(dataset="iris", model="tree", versus="none")
    steps.append(tab.page.url)
    tab.choose("Model", "Naive Bayes")
    steps.append(tab.finished(model="naive-bayes").page.url)
    tab.go_to("Bias and variance")
    tab.shows("A: Naive Bayes")
    tab.finished(model="naive-bayes", model_b="naive-bayes")
    for url, words in zip(
        steps[::-1], ("Naive Bayes, smoothing", "Decision tree, unlimited", "A: Decision"), strict=True
    ):
        tab.page.go_back()
        tab.shows(words)
        assert tab.finished().page.url == url
    tab.page.go_back()
    expect(tab.page).to_have_url("about:blank")


def test_one_slider_steps_both_sides_by_keyboard_and_outlasts_a_picked_point(visit):
    tab = visit("/bias_variance").finished()
    charts, slider = tab.page.locator(".lab-plot"), tab.page.get_by_role("slider", name="Training set")
    assert bottom(tab.page.locator(".lab-stage figure").first) <= 768
    assert label_clashes(tab) == serious_barriers(tab) == []
    slider.press("ArrowRight")
    tab.finished(set=1)
    first = charts.evaluate_all(LAST_TRACE)
    assert first[0] == first[1]
    assert len(first[0]) == 25

    area = charts.first.locator(".nsewdrag").bounding_box()
    tab.page.mouse.click(area["x"] + area["width"] / 4, area["y"] + 20)
    tab.shows(re.compile(r"Predictions at x = .0\.(49|50|51)"))
    tab.finished(set=1)
    assert charts.evaluate_all(LAST_TRACE) == first

    # From here on, nothing that the page sends reaches the server.
    tab.page.evaluate("void (WebSocket.prototype.send = () => {})")
    slider.press("ArrowRight")
    until(lambda: (second := charts.evaluate_all(LAST_TRACE))[0] == second[1] != first[0])


def test_a_row_is_picked_by_a_click_or_by_keys_that_skip_untested_rows_and_keep_the_focus(visit):
    tab = visit("/bias_variance?dataset=auto-mpg&model=tree&rounds=2&row=303").finished()
    tab.shows("Mean squared error = (bias² + noise) + variance")
    tested = sorted(tab.page.locator(".lab-plot").first.evaluate("chart => [...chart._fullData[1].customdata]"))
    picker = tab.page.get_by_role("spinbutton", name="Pick a row")
    ahead = [row for row in tested if row > int(picker.input_value())][:2]
    assert ahead != [304, 305]
    picker.focus()
    for row in ahead:
        tab.page.keyboard.press("ArrowUp")
        tab.shows(f"Predictions at row {row}")
        expect(picker).to_have_value(str(row))
        expect(picker).to_be_focused()
        tab.idle()
    dot = tab.page.locator(".lab-plot").first.locator(".point").nth(3)
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=200)
    expect(tab.page).not_to_have_url(re.compile(f"row={ahead[-1]}"))
    tab.shows(f"Predictions at row {tab.settings['row']}")


def test_fast_models_appear_while_a_slow_one_runs(visit):
    tab = visit("/compare?dataset=redundant-5k&models=naive-bayes,mlp&rounds=5")
    tab.shows("Neural network (MLP): no result yet")
    tab.shows("Naive Bayes leads the models that have run")
    tab.shows("0 of 5 rounds")


def test_a_folded_hyperparameter_changes_its_model_and_outlasts_the_fold(visit):
    models = "knn,naive-bayes,logistic,gaussian,ridge"
    tab = visit(f"/compare?dataset=moons&models={models}&rounds=3&knn.n_neighbors=2", color_scheme="dark").finished()
    assert label_clashes(tab) == serious_barriers(tab) == []
    fold = tab.page.get_by_test_id("stExpander").filter(has_text="k-nearest")
    fold.locator("summary").click()
    fold.get_by_role("slider").press("ArrowLeft")
    until(lambda: 1 in tab.page.locator(".lab-plot").first.evaluate("c => c.data.find(t => t.name == 'Train').x"))
    fold.locator("summary").click()
    expect(fold.get_by_role("slider", include_hidden=True)).to_have_count(0)
    assert tab.finished().settings["knn.n_neighbors"] == "1"


def test_presentation_fits_each_page_with_its_controls_and_shares_the_ordinary_page(visit):
    tab = visit("/compare?dataset=sine&models=polynomial,knn,tree&rounds=3").finished()
    chart, size = tab.page.locator(".lab-plot").first, "chart => chart.layout.font.size"
    usual = chart.evaluate(size)
    tab.page.get_by_role("button", name="Present").press("Enter")
    expect(tab.finished(present=1).page.get_by_role("button", name="Exit")).to_be_focused()
    for title, words in (("Compare", "Pareto front"), ("Bias and", "Their test error"), ("Learning", "B test")):
        tab.go_to(title)
        tab.shows(words)
        expect(tab.finished(present=1, rounds=3).page.get_by_test_id("stSidebar")).to_be_hidden()
        expect(tab.page.get_by_role("combobox", name="Dataset")).to_be_in_viewport()
        assert chart.evaluate(size) > 1.3 * usual
        assert bottom(chart) <= 768
        assert label_clashes(tab) == []
    assert serious_barriers(tab) == []

    tab.press("Share")
    tab.shows("only works on this computer")
    expect(tab.page.get_by_alt_text("QR code of the link")).to_be_visible()
    ordinary = tab.page.url.replace("present=1&", "")
    expect(tab.page.get_by_test_id("stCode")).to_have_text(ordinary)
    tab.page.get_by_text("Homework: hide the verdict").click()
    expect(tab.page.get_by_test_id("stCode")).to_have_text(f"{ordinary}&verdict=hide")
    expect(tab.page.get_by_alt_text("QR code of the link")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_test_id("stCode")).to_be_in_viewport()
    tab.page.keyboard.press("Escape")
    tab.press("Exit")
    expect(tab.page.get_by_test_id("stSidebar")).to_be_visible()
    tab.press("Share")
    expect(tab.page.get_by_test_id("stCode")).to_have_text(f"{ordinary}&verdict=hide")
    expect(tab.page.get_by_test_id("stCode")).to_be_in_viewport(ratio=0.9)


def test_a_dark_phone_names_the_experiment_and_keeps_the_chart_in_view_beside_the_settings(visit):
    tab = visit("/learning_curve?dataset=moons&model=tree&rounds=3", width=390, color_scheme="dark").finished()
    page, chart = tab.page, tab.page.locator(".lab-plot").first
    expect(page.locator(".lab-subject")).to_have_text(re.compile("Two moons.*Decision tree"))
    expect(page.locator(".lab-subject")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert min(map(int, re.findall(r"\d+", chart.evaluate("chart => chart.layout.font.color")))) > 200
    assert label_clashes(tab) == []
