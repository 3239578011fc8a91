"""Differences in a price, before and after the controls."""

import numpy as np

from fairness_core.present.charts.audit import distributions_figure
from fairness_core.present.controls import (
    CAUTION,
    coefficients_display,
    comparison_chart,
    lacking_controls,
    obstacle,
    rows_used,
    with_notes,
)
from fairness_core.present.display import P_VALUE, Display, Field
from fairness_core.present.fields import GROUP, NOTE
from fairness_core.present.parts import Chart, Folded, Parts, Text, aside
from fairness_core.present.wording import in_series, number
from fairness_core.topics.prices import PERCENTILES, Prices

_LOANS = Field("n", "Loans", ",.0f")
_DIFFERENCES = [f"{name}{end}" for name in ("raw", "adjusted") for end in ("", "_low", "_high")]


def present_prices(found: Prices) -> Parts:
    cohort, names = found.controls.cohort, found.controls.names
    times, spec, unit = _scale(found)
    frame = with_notes(found.groups).assign(group=[cohort.titles[at] for at in found.groups.index])
    frame[_DIFFERENCES] *= times
    in_unit = " (basis points)" if unit else ""
    fields = [GROUP, _LOANS, Field("raw", f"Raw difference{in_unit}", spec, spec)]
    fields += [Field("adjusted", f"After controls{in_unit}", spec, spec)] if names else []
    x_title = f"Difference from {cohort.titles[cohort.reference]} in mean {found.column}{in_unit}"
    spread = found.distributions().assign(group=cohort.titles)
    levels = [
        Field("mean", "Mean", _spec(found)),
        *(Field(f"p{one}", f"{one}th percentile", _spec(found)) for one in PERCENTILES),
    ]
    fit = (
        "This is least squares on the group and the controls. Its R² is "
        f"{number(found.fit.explained)}."
    )
    detail = Folded(
        "The controls' coefficients, and the fit",
        [fit, coefficients_display("Controls on price", found.coefficients)],
    )
    return [
        Text(price_finding(found), "lead"),
        aside(_whose_loans(found)),
        *rows_used(found.controls),
        *comparison_chart(
            frame, "adjusted" if names else None, x_title, 1, "The difference in price"
        ),
        Display("Price differences", frame, [*fields, Field("p_value", "p", P_VALUE), NOTE]),
        aside(
            "Intervals are 95%, and allow the spread to differ among loans (HC3).",
            lacking_controls(found.controls) if names else "No control is allowed for yet.",
            CAUTION
            if names and not found.study.roles.has_results
            else "",  # else said on approvals
        ),
        Chart(
            distributions_figure(spread, found.column),
            "Prices by group",
            "Each box holds the middle half of a group's loans, and its whiskers the middle "
            "four-fifths.",
        ),
        Folded(
            "The prices as a table", [Display("Prices by group", spread, [GROUP, _LOANS, *levels])]
        ),
        *([detail] if names else []),
    ]


def price_finding(found: Prices) -> str:
    """For the group whose raw difference is furthest beyond its own noise."""
    cohort, judged = found.controls.cohort, found.groups.query("not small")
    if judged.empty:
        return f"No group has enough loans to compare {found.column}."
    surely = (judged["raw"].abs() - (judged["raw_high"] - judged["raw"])).fillna(0)
    row, (times, spec, unit) = judged.loc[at := surely.idxmax()], _scale(found)

    def apart(name: str) -> str:
        size = number(abs(row[name]) * times, spec.removeprefix("+"))
        return f"{size}{unit} {'lower' if row[name] < 0 else 'higher'}"

    raw = (
        f"The mean {found.column} is {apart('raw')} for {cohort.titles[at]} than for "
        f"{cohort.titles[cohort.reference]}"
    )
    allowing = f"allowing for {in_series(found.controls.names)}"
    if row["obstacle"]:
        return f"{raw}. It cannot be estimated after {allowing}: {obstacle(row)}."
    after = f", and {apart('adjusted')} after {allowing}" if found.controls.names else ""
    return (
        f"{raw}{after}. That is {'more than' if row['p_value'] < 0.05 else 'within what'} chance "
        "could give."
    )


def present_overpriced(found: Prices) -> Parts:
    """It holds applicants' rows, so no report has it."""
    cohort, spec = found.controls.cohort, _spec(found)
    frame = found.overpriced().replace(
        {"group": dict(zip(cohort.groups, cohort.titles, strict=True))}
    )
    fields = [
        Field("row", "Row of the file", ".0f"),
        Field("loan_id", "Loan", optional=True),
        GROUP,
        Field("price", found.column, spec),
        Field("predicted", "Predicted", spec),
        Field("excess", "Above the prediction", f"+{spec}"),
    ]
    basis = (
        "with the same controls"
        if found.controls.names
        else "on average, since there are no controls"
    )
    return [
        Display("Most overpriced loans", frame, fields),
        aside(
            f"The prediction is what a loan to {cohort.titles[cohort.reference]} gets {basis}. "
            "This "
            "table holds applicants' rows, so the report leaves it out."
        ),
    ]


def _whose_loans(found: Prices) -> str:
    loans = f"This is the record, for {found.controls.cohort.size:,} loans"
    if found.made:
        return f"{loans} that were made ({found.made.meaning}) and have a price."
    return (
        f"{loans}. No decision is named, so every row with a price counts as a loan that was made."
    )


def _spec(found: Prices) -> str:
    return f",.{int(np.clip(2 - np.floor(np.log10(found.values.std() or 1)), 0, 9))}f"


def _scale(found: Prices) -> tuple[int, str, str]:
    """What differences are multiplied by, their format, and their unit."""
    return (100, "+,.1f", " basis points") if found.is_a_percentage else (1, f"+{_spec(found)}", "")
