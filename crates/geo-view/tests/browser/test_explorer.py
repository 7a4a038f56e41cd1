"""The page for a graph of papers."""

import itertools
import re
from collections.abc import Callable
from xml.etree import ElementTree

import pytest
from playwright.sync_api import Locator, Page, expect

MARKUP = "<img src=x onerror=alert(1)></script>"
LABELS = {"M": "METHOD", "D": "DATA", "L": "LOCATION"}
SVG = "{http://www.w3.org/2000/svg}"
Opener = Callable[..., Page]


def paper(title: str, year: int | None, abstract: str) -> dict:
    """In `abstract`, `[M:name]` is a method, `[D:name]` data and `[L:name]` a place."""
    text, entities = f"{title}\n", []
    for plain, label, name in re.findall(r"([^\[]*)(?:\[(\w):(.*?)\])?", abstract):
        text += plain + name
        if name:
            entities.append({"start": len(text) - len(name), "end": len(text), "label": LABELS[label]})
    meta = {"title": title} | ({"year": year} if year else {})
    return {"id": title, "text": text, "meta": meta, "entities": entities}


PAPERS = [
    paper("Debris fans", 2015, "𠮷 We ran [M:Quillfit] on [D:Tarnsat] over [L:舟曲县]. Nothing else moved."),
    paper("Loess creep", 2016, "We ran [M:Quillfit] on [D:Tarnsat] across [L:甘肃省]."),
    paper("Gully heads", 2018, "Both [M:Quillfit] and [M:Brambling] read [D:Mossgrid] in [L:四川省]."),
    paper(MARKUP, 2018, "Here [M:Brambling] met [D:Fen<b>log</b>s] at last."),
    paper("Undated notes", None, "Only [M:Quillfit] was tried."),
]
CROWD = [
    paper(f"Survey {n}", 2000 + n % 9, f"We set [M:Quillfit] beside [M:Wideranging zorblat of the {n}th kind].")
    for n in range(60)
]


@pytest.fixture
def page(open_page: Opener) -> Page:
    return open_page(PAPERS)


def add_ontology(data: dict) -> None:
    """A class with two parents, a cycle, and a stated link, whatever the default domain holds."""
    names = [node[2] for node in data["nodes"]]
    parents = {"Tools": [], "Fitting": [0], "Hybrid": [0, 1], "Hen": [4], "Egg": [3], "Unused": []}
    data["classes"] = [[name, name, above] for name, above in parents.items()]
    for node in data["nodes"]:
        node[5] = {"Quillfit": 1, "Brambling": 2, "Tarnsat": 4}.get(node[2], -1)
    position = [record[0] for record in data["papers"]].index("Gully heads")
    mentions = {names[mention[0]]: mention for mention in data["papers"][position][6]}
    start, end = mentions["Quillfit"], mentions["Mossgrid"]
    data["relations"] = ["digests"]
    data["links"] = [[start[0], end[0], 0, position, start[1], *start[2:], *end[2:]]]


def open_view(page: Page, name: str) -> None:
    page.locator("#tabs").get_by_text(name).click()


def pick(page: Page, box: str, text: str) -> None:
    page.get_by_role("combobox", name=box).fill(text)
    page.keyboard.press("Enter")


def spot(page: Page, label: str) -> Locator:
    return page.locator("svg").get_by_role("button", name=label, exact=True)


def expect_titles(page: Page, *titles: str) -> None:
    assert sorted(page.locator("#papers h3").all_text_contents()) == sorted(titles)


def expect_ranking(page: Page, counts: dict[str, int]) -> None:
    ranking = page.locator(".ranking").first
    expect(ranking.locator(".name")).to_have_text(list(counts))
    expect(ranking.locator(".count")).to_have_text([str(count) for count in counts.values()])


def test_it_opens_on_an_overview_whose_entries_quote_their_sentences(page: Page) -> None:
    expect(page.locator("#totals dd")).to_have_text(["5", "8", "13", "2015–2018"])
    expect(spot(page, "2018: 2 papers")).to_be_visible()
    expect_ranking(page, {"Quillfit": 4, "Brambling": 2})
    page.locator(".entry", has_text="Tarnsat").click()
    expect_titles(page, "Debris fans", "Loess creep")
    expect(page.locator("#papers mark")).to_have_text(["Tarnsat", "Tarnsat"])


@pytest.mark.parametrize("name", ["甘肃", "gansu"])
def test_a_place_includes_the_places_within_it(page: Page, name: str) -> None:
    pick(page, "In a place", name)
    expect_titles(page, "Debris fans", "Loess creep")
    expect(page.locator("#papers mark")).to_have_text(["甘肃省", "舟曲县"])
    expect_ranking(page, {"Quillfit": 2})
    page.get_by_role("button", name="Remove Gansu").click()
    expect(page.locator("#matching")).to_have_text("5 papers")


def test_filters_combine_and_every_view_obeys_them(page: Page) -> None:
    pick(page, "With an entity", "tarn")
    page.get_by_label("From year").select_option("2016")
    expect_titles(page, "Loess creep")
    for view in ["Overview", "Rankings", "Trends", "Matrix", "Network"]:
        open_view(page, view)
        expect(page.locator("#view")).to_contain_text("Quillfit")
        expect(page.locator("#view")).not_to_contain_text("Brambling")
    page.get_by_label("Type", exact=True).select_option(index=2)
    open_view(page, "Overview")
    expect(page.locator(".entry .name")).to_have_text(["Tarnsat"])
    page.get_by_label("From year").select_option("2018")
    expect(page.locator("#view")).to_have_text("No papers match these filters.")
    page.get_by_text("Clear filters").click()
    expect(page.locator(".ranking")).to_have_count(3)


def test_search_finds_names_in_either_language_and_titles(page: Page) -> None:
    for query in ["舟曲", "ＺＨＯＵＱＵ"]:
        pick(page, "Search", query)
        expect(page.locator("#subject")).to_have_text("Zhouqu")
        expect_titles(page, "Debris fans")
        page.keyboard.press("Escape")
    pick(page, "Search", "heads gully")
    expect_titles(page, "Gully heads")
    pick(page, "Search", "(.*")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_the_language_switch_keeps_the_view_and_filters(page: Page) -> None:
    pick(page, "In a place", "Zhouqu")
    open_view(page, "Rankings")
    page.click("#language")
    expect(page.locator("#tabs [aria-current=page]")).to_have_text("排行")
    expect(page.locator("#chips .name")).to_have_text("舟曲县")


def test_rankings_can_count_the_places_within(page: Page) -> None:
    open_view(page, "Rankings")
    page.locator(".segments button").last.click()
    page.get_by_label("Count the places within").check()
    expect(page.locator(".entry").first).to_have_text("1China3")
    page.locator(".entry").first.click()
    expect_titles(page, "Debris fans", "Loess creep", "Gully heads")


def test_long_lists_come_in_pages(open_page: Opener) -> None:
    page = open_page(CROWD)
    expect(page.locator(".entry")).to_have_count(15)
    page.get_by_text("Full ranking").click()
    expect(page.locator(".entry")).to_have_count(50)
    page.locator("#view .more").click()
    expect(page.locator(".entry")).to_have_count(61)
    page.locator("#papers .more").click()
    expect(page.locator(".paper")).to_have_count(40)


def test_trends_give_counts_shares_and_totals(page: Page) -> None:
    open_view(page, "Trends")
    page.get_by_role("button", name="Remove Brambling").click()
    pick(page, "Add an entity", "Gansu")
    expect(spot(page, "Gansu and within, 2015: 1 paper")).to_be_visible()
    page.get_by_role("button", name="Cumulative").click()
    expect(spot(page, "Quillfit, 2018: 3 (+1)")).to_be_visible()
    page.get_by_role("button", name="Share", exact=True).click()
    spot(page, "Quillfit, 2018: 50.0% (1 of 2 papers)").click()
    expect_titles(page, "Gully heads")


def test_matrix_cells_open_their_papers(page: Page) -> None:
    open_view(page, "Matrix")
    spot(page, "Quillfit × Tarnsat: 2 papers").click()
    expect(page.locator("#papers mark")).to_have_text(["Quillfit", "Tarnsat"] * 2)
    page.get_by_label("Columns").select_option(index=0)
    expect(page.locator(".cell")).to_have_count(2)


def test_the_network_expands_and_its_lines_have_evidence(open_page: Opener) -> None:
    page = open_page(PAPERS, edit=add_ontology)
    open_view(page, "Network")
    spot(page, "Quillfit × Mossgrid: 1 paper · digests").press("Enter")
    expect(page.locator(".statement")).to_have_text("Quillfit → digests → Mossgrid")
    expect(page.locator("#papers mark")).to_have_text(["Quillfit", "Mossgrid"])
    for count in [1, 0]:
        spot(page, "Brambling").click()
        expect(page.locator(".leaf", has_text="Fen<b>log")).to_have_count(count)


@pytest.mark.parametrize("width", [1440, 390])
def test_network_labels_do_not_collide(open_page: Opener, width: int) -> None:
    page = open_page(CROWD, width)
    open_view(page, "Network")
    for _ in range(5):
        page.locator(".leaf").first.click()
        boxes = page.locator(".node").evaluate_all("all => all.map(node => node.getBoundingClientRect().toJSON())")
        assert 5 < len(boxes) < 36
        for a, b in itertools.combinations(boxes, 2):
            assert a["right"] <= b["x"] or b["right"] <= a["x"] or a["bottom"] <= b["y"] or b["bottom"] <= a["y"]


def test_the_class_tree_counts_each_paper_once_and_survives_cycles(open_page: Opener) -> None:
    page = open_page(PAPERS, edit=add_ontology)
    open_view(page, "Classes")
    expect(page.locator(".class .name")).to_have_text(["Tools", "Fitting", "Hybrid", "Hen", "Egg"])
    expect(page.locator(".class").first).to_contain_text("2 entities · 5 papers")
    page.get_by_label("Contents of Egg").click()
    expect(page.locator(".entry .name")).to_have_text(["Tarnsat"])
    page.locator(".class", has_text="Hybrid").click()
    expect_titles(page, "Gully heads", MARKUP)
    pick(page, "In a place", "Gansu")
    expect(page.locator(".class").first).to_contain_text("1 entity · 2 papers")
    page.get_by_label("Show empty classes").check()
    expect(page.locator(".class", has_text="Unused")).to_be_visible()


@pytest.mark.parametrize("view", ["Overview", "Rankings", "Trends", "Matrix", "Network"])
def test_every_chart_saves_as_svg_that_names_its_filters(page: Page, view: str) -> None:
    page.get_by_label("From year").select_option("2016")
    open_view(page, view)
    texts = []
    for button in page.locator(".save").all():
        with page.expect_download() as download:
            button.click()
        assert download.value.suggested_filename.endswith(".svg")
        root = ElementTree.parse(download.value.path()).getroot()
        assert root.tag == f"{SVG}svg"
        assert b"var(" not in ElementTree.tostring(root) and b"NaN" not in ElementTree.tostring(root)
        texts += [text.text for text in root.iter(f"{SVG}text")]
    assert "Quillfit" in texts and "3 papers · Since 2016" in texts


def test_markup_stays_text(page: Page) -> None:
    pick(page, "Search", "<b>")
    expect_titles(page, MARKUP)
    expect(page.locator("#papers mark")).to_have_text("Fen<b>log</b>s")
    for tab in page.locator("#tabs button").all():
        tab.click()
        expect(page.locator("img, b")).to_have_count(0)


def test_the_keyboard_reaches_a_cell_and_its_papers_and_returns(page: Page) -> None:
    page.locator("#tabs").get_by_text("Matrix").press("Enter")
    page.get_by_label("Size").focus()
    for key in ["Tab", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#detail")).to_be_focused()
    expect_titles(page, "Debris fans", "Loess creep")
    page.keyboard.press("Escape")
    expect(spot(page, "Quillfit × Tarnsat: 2 papers")).to_be_focused()


def test_on_a_phone_nothing_overflows_and_papers_open_over_the_view(open_page: Opener) -> None:
    page = open_page(PAPERS + CROWD, width=360, edit=add_ontology)
    for tab in reversed(page.locator("#tabs button").all()):
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator(".entry").first.click()
    expect(page.locator("#subject")).to_be_in_viewport()
    page.get_by_label("Close").click()
    expect(page.locator("#detail")).to_be_hidden()


@pytest.mark.parametrize("abstract", ["Nothing is named.", "Only [M:Quillfit].", "Both [M:Quillfit] and [M:Zorblat]."])
def test_a_graph_without_years_or_much_else_still_draws(open_page: Opener, abstract: str) -> None:
    page = open_page([paper("Alone", None, abstract)])
    expect_titles(page, "Alone")
    expect(page.locator("#tabs")).not_to_contain_text("Trends")
    for tab in page.locator("#tabs button").all():
        tab.click()
        expect(page.locator("#view")).not_to_have_text(re.compile(r"^$|NaN|undefined|Infinity|null|false"))
