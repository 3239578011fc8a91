"""What a report is made of, whichever way it is rendered."""

from dataclasses import dataclass, field
from typing import TypeAlias

import plotly.graph_objects as go

from fairness_core.tables.display import Display

Part: TypeAlias = str | Display | go.Figure


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    parts: list[Part] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    subtitle: str
    sections: list[Section]  # the first is the executive's page
    review: str  # as JSON
