import re

from playwright.sync_api import expect

from core.lessons import LESSONS


def test_a_student_sorts_the_animals_and_moves_on(visit):
    tab = visit("/lessons").finished()
    experiment = tab.page.locator(".st-key-experiment")
    expect(experiment).to_have_css("filter", re.compile("blur"))
    for done, (animal, letter) in enumerate(zip(("Duck", "Rabbit", "Bat", "Penguin", "Bee"), "ABABA", strict=True), 1):
        tab.page.locator(f".st-key-sort-{animal} button").get_by_text(letter).click()
        tab.finished(guess="ABABA"[:done].ljust(5, "_"))
    tab.shows("as if the rule for class A were “flies”")
    expect(experiment).to_have_css("filter", "none")
    tab.page.get_by_text("They prefer different rules").click()
    tab.shows("That preference is inductive bias")
    tab.press("Next")
    expect(tab.page.get_by_role("heading", name="2. Underfitting and overfitting")).to_be_in_viewport()
    assert "guess" not in tab.finished(lesson="under-and-over").settings


def test_a_click_moves_the_point_and_the_link_opens_the_same_run_in_the_lab(visit):
    tab = visit("/lessons?lesson=neighbours&guess=2&k=9&seed=3").finished()
    area = tab.page.locator(".lab-plot .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    tab.page.mouse.click(box["x"] + 0.15 * box["width"], box["y"] + 0.4 * box["height"])
    tab.shows("9 votes for class 0 and 0 for class 1")
    in_lesson = tab.finished().curve(chart=1)
    tab.press("Open this experiment in the lab", "link")
    assert set(tab.finished(dataset="moons", seed=3).curve()) <= set(in_lesson)


def test_every_lesson_draws_its_charts_and_explains_itself(visit):
    tab = visit("/lessons?lesson=inductive-bias")
    for id, lesson in LESSONS.items():
        tab.page.get_by_test_id("stSidebar").get_by_text(lesson.title).click()
        expect(tab.page).to_have_url(re.compile(f"lesson={id}"))
        expect(tab.page.locator(".lab-plot .main-svg").first).to_be_attached()
        if id != "five-models":  # its first bars are enough to wait for
            expect(tab.finished().page.locator(".st-key-experiment .lab-prose p").nth(2)).to_be_attached()
