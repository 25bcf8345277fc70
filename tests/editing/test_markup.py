"""Only the prose of Markdown and reStructuredText files is checked and rewritten."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_refchoice import (
    check,
    markdown_doc,
    naturalize,
    resolve,
    restructuredtext_doc,
    set_chains,
)

# In every fragment, "his" is outside the editable prose.
MARKDOWN_INLINE = [
    "[his notes]",
    "[his notes][]",
    "[his notes](https://example.org/a_(his) 'his title')",
    "[![his badge](a.png) of his](b.html)",
    "[[his notes]]",
    "[[Page|his notes]]",
    "![his photo](a.png)",
    "<code>his key</code>",
    "<KBD class='a'>his key</KBD>",
    '<a href="a.html">his page</a>',
    '<img alt="a > his photo">',
    "<!-- a > his comment -->",
    "`` his ` key ``",
    "````a his key````",
    "`" + "word " * 120 + "his key`",
    "`a\nhis key`",
    "$a + his + b$",
    "$$ a + his + b $$",
    r"\( a + his + b \)",
    "{{ his | upper }}",
    "<https://example.org/his>",
    "a note[^his]",
]
MARKDOWN_BLOCKS = [
    "> He lost his key,\nand his hat.",
    "- > He lost his key.",
    "<blockquote>\n\nHe lost his key.\n\n</blockquote>",
    "```\nhis key\n\nhis hat\n```",
    "<!--\nhis key\n\nhis hat\n-->",
    "$$\na + his + b\n$$",
    "\\begin{align}\na + his + b\n\\end{align}",
    "[his notes]: https://example.org 'his title'",
    "| a | b |\n|---|---|\n| `a \\| his` | [his notes](a.html) |",
    "# Code\n\n\this key",
]
RESTRUCTUREDTEXT_INLINE = [
    "``his key``",
    "``a\nhis key``",
    "`his notes`_",
    "`his notes <https://example.org/his>`__",
    "`his title`",
    ":ref:`his section`",
    ":math:`a + his`",
    "|his name|",
    "_`his target`",
    "a note [his]_",
]
RESTRUCTUREDTEXT_BLOCKS = [
    "Run this::\n\n    # his key\n\n\tkey = 1",
    ".. code-block:: python\n   :caption: his file\n\n   # his key",
    ".. unknown:: his argument\n\n   his content",
    ".. his comment",
    ".. _his notes: https://example.org",
    ">>> print(his)\nhis key",
    "About his key\n=============",
    "A quotation:\n\n    He lost his key.",
    "======= =\nhis key b\n======= =",
    ".. math::\n\n   a + his",
]
FORMATS = {
    markdown_doc: (MARKDOWN_INLINE, MARKDOWN_BLOCKS),
    restructuredtext_doc: (RESTRUCTUREDTEXT_INLINE, RESTRUCTUREDTEXT_BLOCKS),
}


def annotate_one_chain(nlp, doc):
    """Make every visible "Ruben", "he" and "his" corefer, so that no prediction hides an error."""
    matches = re.finditer(r"\b(?:Ruben|[Hh]e|his)\b", doc.text)
    set_chains(doc, [[match.span() for match in matches]])
    return nlp(doc)


@pytest.mark.parametrize(
    ("make_doc", "fragment"),
    [
        (make_doc, fragment)
        for make_doc, (inline, batches) in FORMATS.items()
        for fragment in [*(f"See {markup} first." for markup in inline), *batches]
    ],
    ids=lambda value: getattr(value, "__name__", None) or value[:30],
)
def test_markup_is_not_edited(nlp, make_doc, fragment):
    template = "Ruben came.\n\n%s\n\nThen %s left.\n"
    doc = annotate_one_chain(nlp, make_doc(nlp, template % (fragment, "he")))
    assert resolve(doc).text == template % (fragment, "Ruben")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("make_doc", "template"),
    [
        (markdown_doc, "\ufeff---\na: his\n---\nRuben[^1] came.\n\n[^1]: Then %s left."),
        (markdown_doc, "1. Ruben came,\n\tand *%s* left.\n"),
        (markdown_doc, "- [x] Ruben paid $5, and %s owes $6."),
        (markdown_doc, "| the | b |\n|---|---|\n| Ruben came. | Then %s left. |"),
        (restructuredtext_doc, "\ufeffTitle\n=====\n\nRuben [1]_ came, and **%s** left::\n\n  a"),
        (restructuredtext_doc, "Ruben came.\n\n.. note:: At\tlast\n   %s left."),
        (restructuredtext_doc, "Ruben came.\n\n\f\n:the field: Then %s left."),
        (restructuredtext_doc, "Ruben came.\n\nterm\n  * A \\* sign, and\n    %s left."),
    ],
)
def test_prose_inside_markup_is_edited(nlp, make_doc, template, newline):
    template = template.replace("\n", newline)
    doc = annotate_one_chain(nlp, make_doc(nlp, template % "he"))
    assert resolve(doc).text == template % "Ruben"


def test_check_skips_math(nlp):
    assert check(nlp(markdown_doc(nlp, "Let $he + she = it$ hold.\n\n$$\nshe = 2\n$$\n"))) == []


def test_restructuredtext_includes_no_file(nlp, tmp_path):
    (tmp_path / "other.rst").write_text("Included\n")
    source = f"Included\n\n.. include:: {tmp_path / 'other.rst'}\n"
    assert restructuredtext_doc(nlp, source).text.split() == ["Included"]


def test_restructuredtext_by_extension_and_by_format(refchoice):
    source = "Mr. Oki lost Mr. Oki's hat::\n\n    Mr. Oki lost Mr. Oki's hat.\n"
    Path("docs").mkdir()
    Path("docs/a.rst").write_text(source)
    [finding] = refchoice("check", "docs", "--output-format=concise", code=1).stdout.splitlines()
    assert finding.startswith("docs/a.rst:1:14: repeated-name")
    result = refchoice(
        "rewrite", "-", "--format", "restructuredtext", "--mode", "natural", stdin=source
    )
    assert result.stdout == source.replace("Mr. Oki's", "his", 1)
    refchoice("check", "docs/a.rst", "--format", "rst", code=2)


PROSE = [
    "Ruben Oki painted his fence.",
    "Ruben Oki[1] chairs the board (and he likes it).",
    "He sold Ruben Oki's car.",
    "The committee (founded in 1990) met, and they want a chair.",
    "The board [sic] praised Ruben Oki (its chair).",
]


@pytest.mark.parametrize("rewrite", [resolve, naturalize])
@pytest.mark.parametrize("make_doc", FORMATS)
@given(data=st.data())
def test_rewrite_changes_only_prose(nlp, make_doc, rewrite, data):
    inline, batches = FORMATS[make_doc]
    fragments = st.one_of(
        st.sampled_from(PROSE).map(lambda text: [(text + " ", True)]),
        st.sampled_from(inline).map(
            lambda text: [("They like ", True), (text, False), (" as he does. ", True)]
        ),
        st.sampled_from(batches).map(lambda text: [(f"\n\n{text}\n\n", False)]),
    )
    newline = data.draw(st.sampled_from(["\n", "\r\n"]))
    source, is_prose = "", []
    for fragment in data.draw(st.lists(fragments, min_size=2, max_size=8)):
        for text, flag in fragment:
            source += text.replace("\n", newline)
            is_prose += [flag] * (len(source) - len(is_prose))
    result, text = rewrite(nlp(make_doc(nlp, source))), source
    for edit in reversed(result.edits):
        assert all(is_prose[edit.start : edit.end])
        assert source[edit.start : edit.end] == edit.old
        text = text[: edit.start] + edit.new + text[edit.end :]
    assert text == result.text
    for opening, closing in ("()", "[]", "{}", "<>"):
        assert text.count(opening) - text.count(closing) == (
            source.count(opening) - source.count(closing)
        )
