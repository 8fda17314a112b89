import re

import pytest
from playwright.sync_api import expect

from tests.browser.looking import label_clashes, serious_barriers

OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def at_step(tab, number):
    tab.shows(f"Step {number} of")
    return tab.finished(step=number)


def test_a_student_sorts_the_animals_and_finds_the_answers_again(visit):
    tab = visit("/lessons").finished()
    for done, (animal, letter) in enumerate(zip(("Duck", "Rabbit", "Bat", "Penguin", "Bee"), "ABABA", strict=True), 1):
        tab.page.locator(f".st-key-sort-{animal} button").get_by_text(letter).click()
        tab.finished(guess="ABABA"[:done].ljust(5, "_"), step=1)
    tab.shows("as if the rule for class A were “flies”")
    for step in (2, 3):
        tab.press("Next")
        at_step(tab, step)
    tab.press("Next")
    tab.page.get_by_text("They prefer different rules").click()
    tab.shows("That preference is inductive bias")
    tab.press("Next lesson")
    assert "guess" not in tab.finished(lesson="under-and-over", step=1).settings

    tab.page.wait_for_function("sessionStorage['overfit-lab'].includes('inductive-bias.check')")
    tab.page.set_viewport_size({"width": 390, "height": 760})
    tab.page.reload()
    sidebar = tab.finished().page.get_by_test_id("stSidebar")
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    tab.page.get_by_test_id("stExpandSidebarButton").click()
    sidebar.get_by_text("Inductive bias").click()
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    tab.shows("That preference is inductive bias")
    expect(tab.page).to_have_url(re.compile("guess=ABABA"))


def test_the_lab_has_the_lessons_numbers_and_leads_back_to_the_same_place(visit):
    tab = visit("/lessons?lesson=neighbours&guess=2&k=9&seed=3").finished()
    box = tab.page.locator(".lab-plot .nsewdrag").first.bounding_box()
    tab.page.mouse.click(box["x"] + 0.15 * box["width"], box["y"] + 0.4 * box["height"])
    tab.shows("class 0 wins by 9 to 0")
    tab.finished().nudge("Inspect")
    tab.shows("The vote at k = 10")
    in_lesson, verdict, place = tab.finished(k=10, step=2).curve(), tab.answer.inner_text(), tab.settings
    tab.press("Open this experiment in the lab", "link")
    tab.shows("The fit at k = 10")
    assert tab.finished(dataset="moons", seed=3).curve() == in_lesson
    assert tab.answer.inner_text() == verdict
    tab.press("Back to the lesson", "link")
    tab.shows("The vote at k = 10")
    assert tab.finished(lesson="neighbours", k=10).settings == place


def test_a_clicker_walks_a_projected_lesson_one_screen_at_a_time(visit):
    tab = visit("/lessons?lesson=validation&present=1").finished()
    keys, main = tab.page.keyboard, tab.page.get_by_test_id("stMain")
    expect(tab.page.locator(".lab-plot")).to_be_in_viewport(ratio=1)
    tab.page.get_by_text("Just as well").click()
    tab.finished(guess=1)
    keys.press("ArrowDown")
    tab.finished(guess=2, step=1)
    keys.press("PageDown")
    at_step(tab, 2).nudge("Inspect")
    tab.shows("The fit at degree 2")
    assert tab.curve("Test") is None
    tab.press("Commit to 2")
    tab.shows("You chose degree 2")
    assert len(tab.finished(chosen=2, step=2).curve("Test")) == 1
    for key, step in (("ArrowRight", 3), ("PageDown", 4), ("ArrowDown", 5), ("ArrowLeft", 4)):
        keys.press(key)
        at_step(tab, step)
        assert main.evaluate(OVERFLOW) == 0
    assert serious_barriers(tab) == []
    tab.press("New sample")
    tab.finished(seed=1, chosen=0)


@pytest.mark.parametrize(("id", "tiles"), [("four-fits", 12), ("gaussian-boundaries", 9)])
def test_a_grid_fits_one_screen_beside_its_control(visit, id, tiles):
    tab = visit(f"/lessons?lesson={id}&guess=skip&present=1").finished()
    expect(tab.page.locator(".lab-plot .cartesianlayer .subplot")).to_have_count(tiles)
    for part in (".lab-plot", "[data-testid=stSlider]", ".st-key-lesson-why .lab-prose"):
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
    assert label_clashes(tab) == []
