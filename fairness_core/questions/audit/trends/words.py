"""The disparity over time."""

from functools import partial

import pandas as pd

from fairness_core.base.errors import listed
from fairness_core.measure.disparity import FLAGGED, NOT_FLAGGED
from fairness_core.questions.audit.disparity.findings import unless_on_record
from fairness_core.questions.audit.trends.charts import trend_figure
from fairness_core.questions.audit.trends.result import Trend
from fairness_core.render.display import P_VALUE, Display, Field
from fairness_core.render.fields import FINDING, GROUP, NOTE, SIZE, noting_small
from fairness_core.render.parts import Chart, DrawnFromCells, Folded, Parts, Text, aside
from fairness_core.render.wording import joined

SIGNIFICANT = 0.05
ABOUT_THE_RATIOS = "A ratio of 1 is no difference. Intervals are 95%."


def present_trend(trend: Trend) -> Parts:
    """Present the latest change, charts of DI and denial ratio over time, and their tables."""
    heading = trend.period.capitalize() if trend.period else trend.column
    parts: Parts = [Text(joined(unless_on_record(trend.audit), trend_finding(trend)), "lead")]
    left_out = left_out_note(trend.without_a_value, [trend.column])
    if not trend.is_in_order:
        return [*parts, by_display(trend, "Each value", heading), left_out]
    if trend.by["finding"].isin([FLAGGED, NOT_FLAGGED]).any():
        caption = (
            "Periods with enough rows, with 95% intervals. The shading is the screening band "
            "below 1."
        )
        parts += [
            Chart(
                _drawing(trend, "di", "Ratio of rates (DI)"),
                "DI over time",
                caption,
            ),
            Chart(
                _drawing(trend, "denial_ratio", "Denial ratio"),
                "The denial ratio over time",
            ),
        ]
    tables: Parts = [by_display(trend, "Over time", heading)]
    if len(trend.changes):
        tables += [
            changes_display(trend, "Changes over time"),
            aside("Each change is the later ratio over the earlier one.", ABOUT_THE_RATIOS),
        ]
    return [*parts, Folded("Each period, and each change", tables), left_out]


def _drawing(trend: Trend, measure: str, title: str) -> DrawnFromCells:
    draw = partial(trend_figure, audit=trend.audit, measure=measure, title=title)
    return DrawnFromCells(draw, _titled(trend, trend.by))


def trend_finding(trend: Trend) -> str:
    """State the latest change in DI for the audit's leading group, or why none can be given."""
    if not trend.is_in_order:
        return (
            f"The values of {trend.column} ({listed(trend.by['value'].unique(), 4)}) do not show "
            "their order in time, so no trend can be given. Write each with its year, such as "
            "2024-01 or 2024 Q1."
        )
    if trend.changes.empty:
        return f"All the rows have one value of {trend.column}, so there is no change to show."
    if (latest := latest_change(trend)) is None:
        return "No two periods in a row have enough applicants to show a change."
    title, row, (before, after) = latest
    return (
        f"For {title}, the ratio to the reference's rate went from {before:.3f} in {row['from']} "
        f"to {after:.3f} in {row['to']}. {chance_in_words(row, 'change')}"
    )


def latest_change(trend: Trend) -> tuple[str, pd.Series, list[float]] | None:
    """Return the last measurable change: the group's title, its row, and DI before and after.

    It is the leading group's change if that group has one. Return None if no group has.
    """
    cohort, usable = trend.audit.cohort, trend.changes.query("not small").dropna(subset="di_ratio")
    if usable.empty:
        return None
    leading = trend.audit.leading_group()
    of_leading = usable[usable["group"] == (None if leading is None else cohort.groups[leading])]
    row = (of_leading if len(of_leading) else usable).iloc[-1]
    ends = [
        trend.by.index[(trend.by["group"] == row["group"]) & (trend.by["value"] == row[end])][-1]
        for end in ("from", "to")
    ]
    return cohort.titles[cohort.groups.index(row["group"])], row, trend.by["di"][ends].tolist()


def chance_in_words(row: pd.Series, what: str) -> str:
    """Say whether a change or difference (`what`) is beyond chance, by the row's p-value."""
    return (
        f"That {what} is {'more than' if row['p_value'] < SIGNIFICANT else 'within what'} "
        "chance could give."
    )


def _titled(trend: Trend, frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with each group's name replaced by its title."""
    cohort = trend.audit.cohort
    return frame.assign(
        group=frame["group"].map(dict(zip(cohort.groups, cohort.titles, strict=True)))
    )


def by_display(trend: Trend, title: str, heading: str) -> Display:
    """Lay out each group's rate, DI and denial ratio at each value of the trend's column."""
    numbers = [
        Field("rate", "Rate", ".1%"),
        Field("di", "DI", ".3f", ".3f"),
        Field("denial_ratio", "Denial ratio", ".2f"),
    ]
    return Display(
        title,
        _titled(trend, trend.by.query("n > 0")),
        [Field("value", heading), GROUP, SIZE, *numbers, FINDING],
    )


def changes_display(trend: Trend, title: str) -> Display:
    """Lay out how each group's DI and denial ratio change from one value to the next."""
    ends = {"low": "di_ratio_low", "high": "di_ratio_high"}
    ends |= {f"denial_{end}": f"denial_ratio_ratio_{end}" for end in ("low", "high")}
    frame = noting_small(_titled(trend, trend.changes)).rename(columns=ends)
    fields = [
        GROUP,
        Field("from", "From"),
        Field("to", "To"),
        Field("di_ratio", "DI, times", ".3f", ".3f"),
        Field("p_value", "p", P_VALUE),
        Field("denial_ratio_ratio", "Denial ratio, times", ".2f", ".2f"),
        NOTE,
    ]
    return Display(title, frame, fields)


def left_out_note(applicants: int, columns: list[str]) -> Text:
    return aside(
        f"This leaves out {applicants:,} applicants with no {' or no '.join(columns)}."
        if applicants
        else ""
    )
