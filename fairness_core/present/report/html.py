"""The report as one HTML file that opens offline and prints."""

from datetime import date

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fairness_core.present import sharing
from fairness_core.present.charts import theme
from fairness_core.present.charts.legend import legend_html
from fairness_core.present.display import Display
from fairness_core.present.panel_words import whose_numbers
from fairness_core.present.parts import Chart, Document, Piece, Text, aside, in_one_column
from fairness_core.present.web import render
from fairness_core.topics.sharing import Shared

_WIDTH = 680  # as in report.css


def render_html(document: Document, shared: Shared | None = None) -> bytes:
    """With `shared`, it carries the live panel, which is not printed."""
    pieces = [list(in_one_column(section.parts)) for section in document.sections]
    has_charts = shared or any(isinstance(piece, Chart) for own in pieces for piece in own)
    return render(
        "report.html.jinja",
        title=document.title,
        document=document,
        sections=[
            (
                section.title,
                [piece_html(piece, f"chart-{number}-{at}") for at, piece in enumerate(own)],
            )
            for number, (section, own) in enumerate(zip(document.sections, pieces, strict=True))
        ],
        live=shared and _live(shared),
        styles=("panel.css", "report.css"),
        scripts=sharing.SCRIPTS if shared else (),
        plotly=get_plotlyjs() if has_charts else "",
        today=date.today().isoformat(),
    )


def _live(shared: Shared) -> Markup:
    words = f"Nothing that you move here changes the findings. {sharing.contents(shared)}"
    whose = piece_html(Text(whose_numbers(shared.analysis.study), "warning"), "")
    return whose + sharing.panel_html(shared) + piece_html(aside(words), "")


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
    return Markup('<figure class="chart fl-chart">{}<figcaption>{}</figcaption></figure>').format(
        Markup(legend_html(piece.figure, piece.alt) + plot), piece.caption
    )
