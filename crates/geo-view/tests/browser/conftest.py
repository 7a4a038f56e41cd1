"""Opens the pages that `geokg build` writes, in Chromium: `cargo xtask browser`."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(browser: Browser, tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Builds and opens a page in English. Any error, dialog or request fails the test."""
    faults: list[str] = []
    context = browser.new_context()

    def build_and_open(papers, width=1440, edit=None, options=()) -> Page:
        source, index = tmp_path / "papers.jsonl", tmp_path / "graph" / "index.html"
        source.write_text("".join(json.dumps(record) + "\n" for record in papers), encoding="utf-8")
        subprocess.run([os.environ["GEOKG"], "build", source, "-o", index.parent, *options], check=True)
        if edit:
            edit_data(index, edit)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url != index.as_uri() and faults.append(request.url))
        page.goto(index.as_uri())
        if page.locator("html").get_attribute("lang") == "zh":
            page.click("#language")
        return page

    yield build_and_open
    context.close()
    assert faults == []


def edit_data(index: Path, edit: Callable[[dict], None]) -> None:
    before, opening, rest = index.read_text(encoding="utf-8").partition('type="application/json">')
    text, closing, after = rest.partition("</script>")
    data = json.loads(text)
    edit(data)
    index.write_text(before + opening + json.dumps(data).replace("<", "\\u003c") + closing + after, encoding="utf-8")
