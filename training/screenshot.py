"""The README's picture of the HTML page, taken in Chromium.

python -m training.screenshot
"""

import shutil

import spacy
from playwright.sync_api import sync_playwright

from spacy_anasample import render
from training.common import PIPELINE, ROOT

TEXT = (
    "Die Restauratorin Eva Lindner hat in einer Dorfkirche ein Gemälde entdeckt, das seit 1945 als "
    "verschollen galt. Es lag hinter der Orgel. Lindner zeigte ihren Fund dem Pfarrer. Dieser war "
    "sprachlos. Sie will nun klären, wer das Bild versteckt hat. Es gibt bisher keine Spur."
)

if __name__ == "__main__":
    (nlp := spacy.load(PIPELINE)).add_pipe("anaphora_resolver", config={"mentions": "all"})
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 800, "height": 330})
        page.set_content(render(nlp(TEXT)))
        page.locator("mark[tabindex]").last.hover()
        page.screenshot(path=ROOT / "docs" / "figures" / "page.png")
