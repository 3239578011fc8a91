"""The disparity before and after allowing for other factors."""

import pandas as pd

from fairness_core.base.errors import listed
from fairness_core.files.cells import number_label
from fairness_core.measure.disparity import TOO_FEW
from fairness_core.questions.audit.controls.charts import before_and_after_figure
from fairness_core.questions.audit.controls.columns import ControlColumns
from fairness_core.questions.audit.controls.result import Controlled
from fairness_core.questions.audit.disparity.findings import rate_name, unless_on_record
from fairness_core.questions.audit.group_words import group_words
from fairness_core.render import wording
from fairness_core.render.display import P_VALUE, SIGNED_POINTS, Display, Field
from fairness_core.render.fields import GROUP, NOTE, SIZE
from fairness_core.render.parts import Chart, Folded, Parts, Text, aside
from fairness_core.render.wording import in_series, joined, number

CAUTION = (
    "What remains may come from factors that the file lacks. And a control can itself carry bias, "
    "in which case allowing for it hides part of a disparity."
)
_OBSTACLES = {
    "no rows": "it or the reference has no row with every control",
    "too rare": "it or the reference is too rare to judge",
    "all approved": "it or the reference has no unfavorable result",
    "all denied": "it or the reference has no favorable result",
    "given away": "the controls give the group away",
    "separated": "the controls alone settle the result",
}
_OF_A_TERM = {
    "": "",
    "given away": "repeats other columns",
    "separated": "all but settles the result",
}
_WITHHELD = "A raw gap is withheld if it would single out the few applicants with a blank control."
_MANY_LEFT_OUT, _SIGNIFICANT = 0.1, 0.05


def present_controls(controlled: Controlled) -> Parts:
    """Present the gaps and odds ratios before and after the controls, and the fit behind them."""
    titles, frame = controlled.audit.cohort.titles, with_notes(controlled.groups)
    frame = frame.assign(
        group=[titles[at] for at in frame.index],
        odds_ratio_low=frame["odds_low"],
        odds_ratio_high=frame["odds_high"],
    )
    blank = "–" if controlled.withholds_raw_gaps else wording.UNDEFINED
    fields = [
        GROUP,
        SIZE,
        Field("raw", "Raw gap", SIGNED_POINTS, SIGNED_POINTS, blank=blank),
        Field("effect", "Gap after controls", SIGNED_POINTS, SIGNED_POINTS),
        Field("raw_odds_ratio", "Raw odds ratio", ".3f", blank=blank),
        Field("odds_ratio", "Odds ratio after controls", ".3f", ".3f"),
        Field("p_value", "p", P_VALUE),
        NOTE,
    ]
    x_title = (
        f"Difference from {titles[controlled.audit.cohort.reference]} in the "
        f"{rate_name(controlled.audit)} (points)"
    )
    fit = (
        "This is a logistic regression on the group and the controls. "
        f"{group_words(controlled.audit).its_auc} is {number(controlled.auc)}, and McFadden's R² "
        f"is {number(controlled.pseudo_r_squared)}. Coefficients are in log-odds."
    )
    return [
        Text(controls_finding(controlled), "lead"),
        *rows_used(controlled.controls),
        *comparison_chart(frame, "effect", x_title, 100, "The gap before and after the controls"),
        Display("Odds ratios", frame, fields),
        aside(
            "The gap after controls is the mean change in the chance of a favorable result, for "
            "that group's applicants, against being in the reference. Intervals are 95%.",
            _WITHHELD * controlled.withholds_raw_gaps,
            lacking_controls(controlled.controls),
            CAUTION,
        ),
        Folded(
            "The controls' coefficients, and the fit",
            [fit, coefficients_display("Controls", controlled.coefficients)],
        ),
    ]


def controls_finding(controlled: Controlled) -> str:
    """State what the controls leave of the leading group's disparity, and of any other's."""
    audit = controlled.audit
    others = beyond_chance(controlled.groups, audit.leading_group())
    gaps = [f"{audit.cohort.titles[at]} ({_apart(gap)})" for at, gap in others["effect"].items()]
    also = f"A gap beyond chance remains for {in_series(gaps)}." if gaps else ""
    return joined(unless_on_record(audit), _for_the_leading_group(controlled), also)


def beyond_chance(groups: pd.DataFrame, but_not: int | None) -> pd.DataFrame:
    """Return the rows of the large groups whose gap is significant, except group `but_not`."""
    return groups[~groups["small"] & (groups["p_value"] < _SIGNIFICANT) & (groups.index != but_not)]


def _for_the_leading_group(controlled: Controlled) -> str:
    """State the leading group's gap after and before the controls, or why there is no estimate."""
    names = list(map(wording.plain_name, controlled.controls.names))
    cohort, allowing = controlled.audit.cohort, f"allowing for {in_series(names)}"
    if (group := controlled.audit.leading_group()) is None:
        return f"No group has enough rows to compare, {allowing}."
    row, title = controlled.groups.loc[group], cohort.titles[group]
    if row["obstacle"]:
        return f"The gap for {title} cannot be estimated after {allowing}: {obstacle(row)}."
    low, high = (number(100 * row[f"effect_{end}"], "+.1f") for end in ("low", "high"))
    before = "" if pd.isna(row["raw"]) else f", where it was {_apart(row['raw'])}"
    return (
        f"After {allowing}, the {rate_name(controlled.audit)} for {title} is "
        f"{_apart(row['effect'])} that for {cohort.titles[cohort.reference]} (95% interval {low} "
        f"to {high}){before}. {_what_remains(row)}"
    )


def _apart(gap: float) -> str:
    return f"{wording.points(abs(gap))} {'below' if gap < 0 else 'above'}"


def _what_remains(row: pd.Series) -> str:
    """Say whether the gap that remains after the controls is beyond chance."""
    if row["small"]:
        return "Too few rows have every control to judge that."
    return (
        f"What remains is {'more than' if row['p_value'] < _SIGNIFICANT else 'within what'} "
        "chance could give."
    )


def obstacle(row: pd.Series) -> str:
    """Say in words why the gap in a group's row could not be estimated."""
    names = row["given_away_by"]
    return (
        f"{in_series(names)} give{'s' * (len(names) == 1)} the group away"
        if names
        else _OBSTACLES[row["obstacle"]]
    )


def with_notes(groups: pd.DataFrame) -> pd.DataFrame:
    """Add a `note` column that says why a group has no estimate, or that it is too small."""
    notes = [
        obstacle(row) if row["obstacle"] else TOO_FEW * row["small"] for _, row in groups.iterrows()
    ]
    return groups.assign(note=notes)


def comparison_chart(
    frame: pd.DataFrame, after: str | None, title: str, times: float, alt: str
) -> Parts:
    """Chart the gaps before and after the controls, for the groups large enough to judge."""
    shown = frame[~frame["small"]]
    return [Chart(before_and_after_figure(shown, after, title, times), alt)] if len(shown) else []


def rows_used(controls: ControlColumns) -> Parts:
    """Say which rows the regression leaves out, and which suspected codes it sets apart."""
    size, left_out = controls.cohort.size, controls.cohort.excluded.get("a control is blank", 0)
    blanks = in_series([f"{name} ({count:,})" for name, count in controls.blanks.items()])
    dropped = (
        f"This uses the {size:,} rows that have every control, for the raw figures too. It leaves "
        f"out {left_out:,} for a blank in {blanks}. A control that is cut into bands "
        "keeps its blanks."
    )
    codes = (
        f"In {name}, {listed(map(number_label, values))} may stand for a missing value, and so has "
        "a term of its own."
        for name, values in controls.codes.items()
    )
    is_many = left_out >= _MANY_LEFT_OUT * (size + left_out)
    return [Text(joined(dropped if left_out else "", *codes), "warning" if is_many else "aside")]


def lacking_controls(controls: ControlColumns) -> str:
    return (
        f"Of the usual controls, this file lacks the {in_series(controls.lacking)}."
        if controls.lacking
        else ""
    )


def coefficients_display(title: str, frame: pd.DataFrame) -> Display:
    fields = [
        Field("control", "Control"),
        Field("value", "For"),
        Field("coefficient", "Coefficient", "+.4g", "+.4g"),
        Field("p_value", "p", P_VALUE),
        NOTE,
    ]
    return Display(title, frame.assign(note=frame["obstacle"].map(_OF_A_TERM)), fields)
