from html.parser import HTMLParser

import pytest
from builders import annotate_marked_text

from scripts.page_screenshot import launch_chromium
from spacy_refchoice import show
from spacy_refchoice.editing.page import views
from spacy_refchoice.editing.page.markup import render_text
from spacy_refchoice.editing.rules import Finding

STORY = (
    "[Maria Lopez]0 said  that [she]0 left.\n\n"
    "[The committee]1 met, and [they]1 thanked [her]0.\n\n"
    "[Tom]2 is [a baker]2. This is odd."
)
UNSAFE_TEXT = '<img src="x" onerror="alert(1)"> & </section><script>alert(1)</script>'


@pytest.fixture(autouse=True)
def stub_check(monkeypatch):
    """Flag the word "This", which is not a mention, independently of the models."""

    def find_demonstrative(doc):
        start = doc.text.find("This")
        finding = Finding("ambiguous-pronoun", start, start + 4, f"see {UNSAFE_TEXT}", "add a noun")
        return [finding] if start >= 0 else []

    monkeypatch.setattr(views, "check", find_demonstrative)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, nlp):
    """Two copies of the story in one document, inserted as a notebook inserts its outputs."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    html = show(nlp, annotate_marked_text(nlp, STORY))._repr_html_()
    for _ in range(2):
        page.evaluate(
            "html => document.body.append(document.createRange().createContextualFragment(html))",
            html,
        )
    yield page
    page.close()
    assert errors == []


def get_section(page, index=0):
    return page.locator("section").nth(index)


def get_card(section):
    return section.locator(".card div").all_text_contents()


def get_visible_mentions(section):
    return section.locator(".mark[data-color]").all_text_contents()


def press_keys(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_user_text_creates_no_elements(nlp):
    doc = annotate_marked_text(nlp, f"[{UNSAFE_TEXT}]0 said that [it]0 left. This is odd.")
    doc._.ref_fields = {"id": UNSAFE_TEXT}
    parser, tags, attribute_names = HTMLParser(), [], set()
    parser.handle_starttag = lambda tag, attrs: (
        tags.append(tag),
        attribute_names.update(dict(attrs)),
    )
    parser.feed(show(nlp, doc).html)
    assert (tags.count("img"), tags.count("script"), tags.count("section")) == (0, 1, 1)
    assert attribute_names.isdisjoint({"id", "src", "onerror"})


def test_an_empty_text_has_a_page(nlp):
    assert "Nothing is mentioned twice." in show(nlp, nlp("")).html


def test_marks_nest_and_keep_their_paragraph_whole():
    html = render_text("a\n\nb c\n\nd", {(0, 4): {}, (3, 6): {}})
    html = html.replace(' class="mark" tabindex="-1"', "").replace(' class="paragraph"', "")
    assert html == "<div><span>a\n\n<span>b</span></span> c\n\n</div><div>d</div>"


@pytest.mark.extras
def test_hover_highlights_a_chain_in_one_section(page, nlp):
    section = get_section(page, 1)
    assert section.locator(".text").text_content() == annotate_marked_text(nlp, STORY).text
    section.get_by_text("she", exact=True).hover()
    assert page.locator(".highlighted").all_text_contents() == ["Maria Lopez", "she", "her"]
    assert get_card(section) == ["Maria Lopez", "Mention 2 of 3.", "Refers back to “Maria Lopez”."]
    assert get_card(get_section(page)) == []


@pytest.mark.extras
def test_the_chain_list_filters_the_text(page):
    section = get_section(page)
    section.get_by_role("button", name="Tom").click()
    assert get_visible_mentions(section) == ["Tom", "a baker"]
    assert section.locator(".text").inner_text().strip() == "Tom is a baker. This is odd."
    section.get_by_role("button", name="The committee").click()
    assert get_visible_mentions(section) == ["The committee", "they", "Tom", "a baker"]
    assert len(get_visible_mentions(get_section(page, 1))) == 7
    section.get_by_role("button", name="Show the whole text").click()
    assert len(get_visible_mentions(section)) == 7


@pytest.mark.extras
def test_the_forms_view_skips_slots_without_a_choice(page):
    section = get_section(page)
    section.get_by_role("button", name="Predicted forms").click()
    assert section.locator(".mark[data-form]").all_text_contents() == ["she", "they", "her"]
    section.get_by_text("she", exact=True).hover()
    title, _, reasons, *_ = get_card(section)
    assert title == "A pronoun is likeliest, as written"
    assert reasons.startswith("For a pronoun: ")
    assert get_section(page, 1).get_attribute("data-view") == "chains"


@pytest.mark.extras
@pytest.mark.parametrize(
    ("view", "word", "expected_line"),
    [
        (
            "Notional agreement",
            "they",
            "“they” is plural, but “The committee” is singular: a group, seen as its members.",
        ),
        ("Findings", "This", f"See {UNSAFE_TEXT}."),
    ],
)
def test_a_list_item_opens_its_card(page, view, word, expected_line):
    section = get_section(page)
    section.get_by_role("button", name=view).click()
    section.locator(".list button:visible").click()
    assert section.locator(".highlighted").all_text_contents() == [word]
    assert get_card(section)[1] == expected_line


@pytest.mark.extras
def test_keyboard_navigation(page):
    section = get_section(page)
    press_keys(page, "Tab Tab Tab Tab Tab ArrowDown ArrowDown Enter")
    assert get_visible_mentions(section) == ["The committee", "they"]
    press_keys(page, "Tab Tab ArrowRight ArrowRight")
    assert get_card(section)[:2] == ["The committee", "Mention 2 of 2."]
    press_keys(page, "Escape")
    assert (get_card(section), len(get_visible_mentions(section))) == ([], 7)
    press_keys(page, "Home Enter")
    assert get_visible_mentions(section) == ["Maria Lopez", "she", "her"]
    press_keys(page, "Tab Tab Tab Tab Space Tab ArrowDown")
    assert get_card(get_section(page, 1))[0] == "Ambiguous pronoun"
