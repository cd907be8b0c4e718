"""The HTML page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from spacy_anasample import render

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

BOOK = (
    "Erstes Kapitel\n\nEva Lind zog nach Kiel. Kiel war kalt, und Kiel war laut, aber Kiel lag am Meer.\n\n"
    "Paul Roth kam zu Besuch.\n\nZweites Kapitel\n\n"
    "„Es schneit“, sagte Eva Lind.\n\nPaul Roth nickte. Paul ging."
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


@pytest.fixture
def book(browser, resolve_all):
    page = browser.new_page(viewport={"width": 800, "height": 300})
    page.set_content(render([resolve_all(BOOK), resolve_all("Ida Moll malt.")]))
    return page


def colours(section):
    """The words of the marks that have a colour, and that colour."""
    marks = section.locator("mark").evaluate_all(
        "all => all.map(e => [e.firstChild.data, getComputedStyle(e).backgroundColor])"
    )
    return {word: colour for word, colour in marks if colour != "rgba(0, 0, 0, 0)"}


def test_a_click_isolates_one_character(book):
    first, second = book.locator("section").all()
    assert first.locator("label[class]").all_inner_texts()[:2] == ["Paul Roth 3", "Eva Lind 2"]
    before = colours(first)
    assert len({before["Eva "], before["Paul "], before["Kiel"]}) == 3
    first.get_by_label("Paul Roth").click()
    assert colours(first) == {word: before[word] for word in before if word.startswith(("Paul", "Roth"))}
    assert list(colours(second)) == ["Ida Moll"]
    first.get_by_label("Only its paragraphs").click()
    assert [text[:9] for text in first.locator("p:visible").all_inner_texts()] == ["Paul Roth"] * 2
    first.get_by_label("All", exact=True).click()
    assert (colours(first), first.locator("p:visible").count()) == (before, 4)


def test_the_keyboard_chooses_an_entity_and_a_chapter(book):
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        book.keyboard.press(key)
    assert {word[:3] for word in colours(book.locator("section").first)} == {"Eva", "Lin"}
    assert book.get_by_role("link").all_inner_texts() == ["Erstes Kapitel", "Zweites Kapitel"]
    target = book.get_by_role("link").last.get_attribute("href")
    assert book.locator(target).text_content().startswith("Zweites Kapitel")


def test_a_quotation_shows_its_speaker(book):
    assert book.locator("cite").evaluate("e => getComputedStyle(e, '::before').content") == '"Eva Lind"'


def test_text_stays_text_and_a_link_shows_its_details(browser, run, nlp, tmp_path):
    text = "Die Ärztin ruft die Patientin. Sie hat Zeit.\n\n<script>document.title='x'</script> <b>&amp;"
    (tmp_path / "cast.csv").write_text("name;aliases\n<script>A</script>;die Ärztin", "utf-8")
    written = run("resolve", "--text", text, "--format", "html", "--known", tmp_path / "cast.csv").stdout
    for content in (written, render(nlp(text))._repr_html_()):
        page = browser.new_page()
        page.set_content(content)
        assert "\n\n".join(page.locator("p").all_inner_texts()) == text
        assert page.locator("script").count() == 0
        tooltip = page.get_by_role("tooltip")
        assert not tooltip.is_visible()
        for _ in range(3):  # past the list of entities and its checkbox
            page.keyboard.press("Tab")
        assert all(part in tooltip.inner_text() for part in ("Die Ärztin", "die Patientin", "(0."))
        page.locator("mark[tabindex]").blur()
        page.locator("mark[tabindex]").hover()
        assert tooltip.is_visible()
