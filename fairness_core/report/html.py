"""The report as one HTML file that opens offline and prints."""

from datetime import date
from importlib.resources import files

import plotly.graph_objects as go
from jinja2 import Environment
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fairness_core.charts import theme
from fairness_core.charts.legend import legend_html
from fairness_core.report.parts import Document, Part
from fairness_core.tables.display import Display

_WIDTH = 680  # fits both A4 and Letter inside the page margins


def shared_styles() -> str:
    """The look of tables and legends, which the pages use too."""
    sheets = (
        files("fairness_core") / "tables/tables.css",
        files("fairness_core") / "charts/legend.css",
    )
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
                    [_part(part, f"chart-{number}-{at}") for at, part in enumerate(section.parts)],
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


def _part(part: Part, name: str) -> Markup:
    if isinstance(part, str):
        return Markup("<p>{}</p>").format(part)
    if isinstance(part, Display):
        return Markup(part.html())
    figure = go.Figure(part).update_layout(
        width=_WIDTH, font_color="#1a1a1a", font_family="system-ui, sans-serif"
    )
    config = theme.CONFIG | {"responsive": False}
    chart = figure.to_html(config, include_plotlyjs=False, full_html=False, div_id=name)
    return Markup('<div class="chart">{}</div>').format(Markup(legend_html(part) + chart))
