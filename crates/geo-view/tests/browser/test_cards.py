"""The page for survey reports."""

import pytest
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)>"
REPORTS = [
    {"id": "a", "text": "王家湾滑坡位于延安市宝塔区，长200m，体积16万m³，滑床为泥岩。", "meta": {"file": MARKUP}},
    {"id": "b", "text": "李家沟滑坡位于延安市甘泉县，体积2.5万m³。"},
    {"id": "c", "text": "石门崩塌位于汉中市略阳县，体积500m³。"},
]


@pytest.fixture
def page(open_page):
    return open_page(REPORTS, width=390, options=["--domain", "landslide-survey"])


def test_a_value_opens_to_its_sentence(page):
    card = page.locator(".card", has_text="王家湾滑坡")
    card.locator("summary", has_text="160000m³").click()
    expect(card.locator("mark")).to_have_text("16万m³")
    expect(card.locator("blockquote")).to_contain_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_filters_combine(page):
    titles = page.locator(".card h2")
    expect(titles).to_have_count(3)
    page.select_option("#place", "陕西省 延安市")
    expect(titles).to_have_count(2)
    page.fill("#volume", "100000")
    expect(titles).to_contain_text(["王家湾滑坡"])
    expect(page.locator("#count")).to_have_text("1 of 3")
    page.fill("#search", "砂岩")
    expect(page.locator("#cards")).to_have_text("No site matches.")
