"""The report as one HTML file that opens offline and prints."""

from datetime import date
from importlib.resources import files

import plotly.graph_objects as go
from jinja2 import Environment
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fairness_core.present.charts import theme
from fairness_core.present.charts.legend import legend_html
from fairness_core.present.display import Display
from fairness_core.present.parts import Document, Piece, Text, in_one_column

_WIDTH = 680  # fits both A4 and Letter inside the page margins


def shared_styles() -> str:
    """The look of tables and legends, which the pages use too."""
    sheets = (files("fairness_core.present") / name for name in ("tables.css", "charts/legend.css"))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def render_html(document: Document) -> bytes:
    template = (files(__package__) / "report.html.jinja").read_text(encoding="utf-8")
    page = (
        Environment(autoescape=True)
        .from_string(template)
        .render(
            document=document,
            sections=[
                (
                    section.title,
                    [
                        piece_html(piece, f"chart-{number}-{at}")
                        for at, piece in enumerate(in_one_column(section.parts))
                    ],
                )
                for number, section in enumerate(document.sections)
            ],
            shared_styles=shared_styles(),
            plotly=get_plotlyjs(),
            today=date.today().isoformat(),
            width=_WIDTH,
        )
    )
    return page.encode()


def piece_html(piece: Piece, name: str) -> Markup:
    if isinstance(piece, str):
        return Markup("<p>{}</p>").format(piece)
    if isinstance(piece, Text):
        tag = "h3" if piece.style == "heading" else "p"
        return Markup('<{0} class="{1}">{2}</{0}>').format(tag, piece.style, piece.words)
    if isinstance(piece, Display):
        return Markup(piece.html())
    figure = go.Figure(piece.figure).update_layout(
        width=_WIDTH, font_color="#1a1a1a", font_family="system-ui, sans-serif"
    )
    config = theme.CONFIG | {"responsive": False}
    plot = figure.to_html(config, include_plotlyjs=False, full_html=False, div_id=name)
    return Markup('<figure class="chart">{}<figcaption>{}</figcaption></figure>').format(
        Markup(legend_html(piece.figure) + plot), piece.caption
    )
