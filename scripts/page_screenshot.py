"""Renders docs/page.png. Needs the `test` extra, and Chromium on PATH."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import spacy
from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from spacy_refchoice import show

_ROOT = Path(__file__).parent.parent
_AMBIGUOUS_SENTENCE = " Karim told Helen Park that she would chair the opening."
_CHROMIUM_FLAGS = "--disable-gpu --disable-quic --disable-background-networking".split()
_PALETTE_SIZE = 128


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS
        )


def write_screenshot(output: Path) -> None:
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice")
    doc = nlp((_ROOT / "assets" / "demo.txt").read_text("utf-8").strip() + _AMBIGUOUS_SENTENCE)
    doc._.ref_fields = {"id": "story.txt"}
    with launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 940, "height": 430})
        page.set_content(show(nlp, doc).html + "<style>section { min-height: 96vh }</style>")
        page.locator(".mark").get_by_text("she", exact=True).hover()
        image = Image.open(io.BytesIO(page.screenshot()))
    image.quantize(_PALETTE_SIZE, Image.Quantize.FASTOCTREE).save(output, optimize=True)


if __name__ == "__main__":
    write_screenshot(_ROOT / "docs" / "page.png")
