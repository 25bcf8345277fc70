"""A self-contained HTML report, with each table also as CSV and each figure as SVG."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template

from matplotlib import rc_context
from matplotlib.figure import Figure
from pandas import DataFrame, isna

from ..formats.csv_writer import render_csv_file

_MAX_SHOWN_ROWS = 200


class Report:
    def __init__(self, title: str) -> None:
        self.title = title
        self._parts: list[str] = []
        self._headings: list[str] = []
        self._files: dict[str, bytes] = {}

    def add_section(self, heading: str, text: str = "") -> None:
        self._parts.append(f'<h2 id="section-{len(self._headings)}">{escape(heading)}</h2>')
        self._headings.append(heading)
        if text:
            self.add_paragraph(text)

    def add_paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def add_file(self, name: str, frame: DataFrame) -> None:
        """Write `frame` to NAME.csv, without showing it in the page."""
        cells = frame.astype(object).where(frame.notna(), None)
        self._files[f"{name}.csv"] = render_csv_file(frame.columns, cells.to_numpy().tolist())

    def add_table(self, name: str, frame: DataFrame, columns: list[str] | None = None) -> None:
        """Write `frame` to NAME.csv, and show its first rows: `columns`, or all columns."""
        self.add_file(name, frame)
        shown = _format_cells(frame.head(_MAX_SHOWN_ROWS))
        shown = shown.filter(columns) if columns else shown
        html = shown.to_html(index=False, border=0) if len(shown) else "<p>None.</p>"
        note = f"The first {len(shown)} of {len(frame):,} rows. " * (len(frame) > len(shown))
        self._parts.append(f'<div class="scroll">{html}</div>{_render_link(f"{name}.csv", note)}')

    def add_figure(self, name: str, figure: Figure, description: str) -> None:
        image = BytesIO()
        # Text stays editable, and the same figure always gives the same bytes.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "refchoice"}):
            figure.savefig(image, format="svg", metadata={"Date": None})
        self._files[f"{name}.svg"] = image.getvalue()
        source = f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"
        link = _render_link(f"{name}.svg")
        self._parts.append(f'<img src="{source}" alt="{escape(description)}">{link}')

    def add_listing(self, text: str) -> None:
        self._parts.append(f'<div class="scroll"><pre>{escape(text)}</pre></div>')

    def render_files(self) -> dict[str, bytes]:
        template = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
        contents = "".join(
            f'<li><a href="#section-{i}">{escape(heading)}</a></li>'
            for i, heading in enumerate(self._headings)
        )
        html = template.substitute(
            title=escape(self.title), contents=contents, body="\n".join(self._parts)
        )
        return {**self._files, "report.html": html.encode()}


def _render_link(file_name: str, note: str = "") -> str:
    return f'<p><small>{note}<a href="{escape(file_name)}">{escape(file_name)}</a></small></p>'


def _format_cells(frame: DataFrame) -> DataFrame:
    """Return strings, with each triple of columns X, X_low and X_high merged into X."""
    cells = frame.astype(object).map(format_value)
    for name in frame.columns:
        if {f"{name}_low", f"{name}_high"} <= set(cells.columns):
            bounds = zip(cells[name], cells.pop(f"{name}_low"), cells.pop(f"{name}_high"))
            # No-break spaces keep an interval on one line.
            cells[name] = [f"{x} ({low}\xa0to\xa0{high})" if low else x for x, low, high in bounds]
    return cells


def format_value(value: object) -> str:
    if isna(value):
        return ""
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if abs(value) >= 1:
        return f"{value:.1f}" if abs(value) < 1e6 else f"{value:.2g}"
    return f"{value:#.2g}" if value else "0.0"


def build_counts_table(counts: Mapping[str, int], heading: str) -> DataFrame:
    return DataFrame(list(counts.items()), columns=[heading, "count"])
