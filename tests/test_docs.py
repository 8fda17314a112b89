"""What the docs tell users to type keeps working."""

import re

import pytest

import core
from core.data.builtin import TABLES
from core.data.generators import GENERATORS
from core.lessons import LESSONS
from core.metrics import METRICS
from core.models.catalogue import MODELS
from tests.serving import ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def rows(name):
    """Each table row of a page, by the first id in it."""
    return {match[1]: match[0] for match in re.finditer(r"(?m)^\|[^`\n]*`([^`]+)`.*", PAGES[ROOT / "docs" / name])}


def test_the_api_examples_run_and_print_what_they_say(capsys):
    blocks = re.findall(r"(?s)```python\n(.*?)```", PAGES[ROOT / "docs/api.md"])
    exec("".join(blocks).replace("from overfit_lab import core", "import core"), {})
    assert capsys.readouterr().out.endswith("underfit overfit\n")


def test_the_catalogue_has_every_id_with_its_figures():
    listed = rows("catalogue.md")
    for id, data in GENERATORS.items():
        assert f"| {len(data.features)} |" in listed[id]
        assert listed[id].endswith(f"| {data.n} | {data.noise} |")
    for id in TABLES:
        data = core.dataset(id)
        names = " ".join(feature.name for feature in data.features)
        assert re.search(rf"\| {len(data.y):,} \| ({len(data.features)}\b|`{re.escape(names)}`)", listed[id])
    for id, model in MODELS.items():
        for param in model.params:
            assert re.search(rf"`{param.name}`\** ?{ {'low': '↓', 'high': '↑', None: ''}[param.simpler] }", listed[id])
    assert all(f"`{id}`" in listed["accuracy"] + listed["mse"] for id in METRICS)
    assert [id for id in rows("teaching.md") if id in LESSONS] == list(LESSONS)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", PAGES[target])
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
