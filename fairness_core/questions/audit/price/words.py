"""Differences in a price, before and after the controls."""

from typing import NamedTuple

import numpy as np

from fairness_core.questions.audit.controls.words import (
    CAUTION,
    beyond_chance,
    coefficients_display,
    comparison_chart,
    lacking_controls,
    obstacle,
    rows_used,
    with_notes,
)
from fairness_core.questions.audit.price.charts import distributions_figure
from fairness_core.questions.audit.price.result import PERCENTILES, Prices
from fairness_core.render.display import P_VALUE, Display, Field
from fairness_core.render.fields import GROUP, NOTE
from fairness_core.render.parts import Chart, Folded, Parts, Text, aside
from fairness_core.render.wording import in_series, joined, number, people, plain_name

_MOSTLY_PRICED = 0.9
_LOANS = Field("n", "Loans", ",.0f")
_DIFFERENCES = [f"{name}{end}" for name in ("raw", "adjusted") for end in ("", "_low", "_high")]


class _Scale(NamedTuple):
    """The multiplier, number format and unit with which differences in price are shown."""

    times: int
    spec: str
    unit: str


def present_prices(prices: Prices) -> Parts:
    """Present the price finding, the differences before and after controls, and the spread."""
    cohort, names = prices.controls.cohort, prices.controls.names
    times, spec, unit = _scale(prices)
    frame = with_notes(prices.groups).assign(
        group=[cohort.titles[at] for at in prices.groups.index]
    )
    frame[_DIFFERENCES] *= times
    in_unit = f" ({unit})" if unit else ""
    fields = [GROUP, _LOANS, Field("raw", f"Raw difference{in_unit}", spec, spec)]
    fields += [Field("adjusted", f"After controls{in_unit}", spec, spec)] if names else []
    measure = "the share that is higher-priced" if prices.is_a_share else f"mean {prices.column}"
    x_title = f"Difference from {cohort.titles[cohort.reference]} in {measure}{in_unit}"
    fit = (
        "This is least squares on the group and the controls. Its R² is "
        f"{number(prices.fit.explained)}."
    )
    detail = Folded(
        "The controls' coefficients, and the fit",
        [fit, coefficients_display("Controls on price", prices.coefficients)],
    )
    return [
        Text(price_finding(prices), "lead"),
        aside(_whose_loans(prices)),
        *rows_used(prices.controls),
        *comparison_chart(
            frame, "adjusted" if names else None, x_title, 1, "The difference in price"
        ),
        Display("Price differences", frame, [*fields, Field("p_value", "p", P_VALUE), NOTE]),
        aside(
            "Intervals are 95%, and allow the spread to differ among loans (HC3).",
            lacking_controls(prices.controls) if names else "No control is allowed for yet.",
            # Where there are approvals, their section on controls gives this caution.
            CAUTION if names and not prices.study.roles.has_results else "",
        ),
        *_by_group(prices),
        *([detail] if names else []),
    ]


def _by_group(prices: Prices) -> Parts:
    """Present each group's distribution of prices, or its share of higher-priced loans."""
    frame = prices.distributions().assign(group=prices.controls.cohort.titles)
    if prices.is_a_share:
        share = Field("mean", "Higher-priced", ".1%")
        return [Display("Higher-priced loans by group", frame, [GROUP, _LOANS, share])]
    levels = [
        Field("mean", "Mean", _spec(prices)),
        *(Field(f"p{share}", f"{share}th percentile", _spec(prices)) for share in PERCENTILES),
    ]
    return [
        Chart(
            distributions_figure(frame, prices.column),
            "Prices by group",
            "Each box holds the middle half of a group's loans, and its whiskers the middle "
            "four-fifths.",
        ),
        Folded(
            "The prices as a table", [Display("Prices by group", frame, [GROUP, _LOANS, *levels])]
        ),
    ]


def price_finding(prices: Prices) -> str:
    """State the price difference of the group whose raw gap is furthest beyond its noise.

    Any other group whose difference is beyond chance is named after it.
    """
    cohort, judged = prices.controls.cohort, prices.groups.query("not small")
    if judged.empty:
        return f"No group has enough loans to compare {prices.column}."
    beyond_noise = (judged["raw"].abs() - (judged["raw_high"] - judged["raw"])).fillna(0)
    row, (times, spec, unit) = judged.loc[at := beyond_noise.idxmax()], _scale(prices)

    def apart(difference: float) -> str:
        size = number(abs(difference) * times, spec.removeprefix("+"))
        return joined(size, unit, "lower" if difference < 0 else "higher")

    group, reference = people(cohort.titles[at]), people(cohort.titles[cohort.reference])
    raw = (
        f"The average {plain_name(prices.column)} is {apart(row['raw'])} for {group} than for "
        f"{reference}"
    )
    if prices.is_a_share:
        group_share, reference_share = prices.distributions()["mean"][[at, cohort.reference]]
        raw = (
            f"Of the loans to {group}, {group_share:.1%} were higher-priced, against "
            f"{reference_share:.1%} for {reference}. The share is {apart(row['raw'])}"
        )
    allowing = f"allowing for {in_series(list(map(plain_name, prices.controls.names)))}"
    after = f", and {apart(row['adjusted'])} after {allowing}" if prices.controls.names else ""
    chance = "more than" if len(beyond_chance(judged.loc[[at]], None)) else "within what"
    others = [
        f"{cohort.titles[position]} ({apart(gap)})"
        for position, gap in beyond_chance(judged, at)["adjusted"].items()
    ]
    return joined(
        f"{raw}. It cannot be estimated after {allowing}: {obstacle(row)}."
        if row["obstacle"]
        else f"{raw}{after}. That is {chance} chance could give.",
        f"A difference beyond chance {'remains' if after else 'is also there'} for "
        f"{in_series(others)}."
        if others
        else "",
        _unpriced(prices),
    )


def _unpriced(prices: Prices) -> str:
    """Say who has a price, if many loans lack one."""
    shares, titles = prices.priced / prices.loans, prices.controls.cohort.titles
    if (overall := prices.priced.sum() / prices.loans.sum()) >= _MOSTLY_PRICED:
        return ""
    by_group = [
        f"{titles[group]} {shares[group]:.0%}"
        for group in np.flatnonzero(prices.loans >= prices.study.screening.min_group_size)
    ]
    return (
        f"Only {overall:.0%} of loans have a price, so who has one may matter more: "
        f"{', '.join(by_group)}."
    )


def present_overpriced(prices: Prices) -> Parts:
    """Present the most overpriced loans. These are applicants' rows, so no report has them."""
    if prices.is_a_share:
        return []
    cohort, spec = prices.controls.cohort, _spec(prices)
    frame = prices.overpriced().replace(
        {"group": dict(zip(cohort.groups, cohort.titles, strict=True))}
    )
    fields = [
        Field("spreadsheet_row", "Spreadsheet row"),
        Field("loan_id", "Loan", optional=True),
        *([] if cohort.is_estimated else [GROUP]),
        Field("price", prices.column, spec),
        Field("predicted", "Predicted", spec),
        Field("excess", "Above the prediction", f"+{spec}"),
    ]
    basis = (
        "with the same controls"
        if prices.controls.names
        else "on average, since there are no controls"
    )
    return [
        Display("Most overpriced loans", frame, fields),
        aside(
            f"The prediction is what a loan to {cohort.titles[cohort.reference]} gets {basis}. "
            "This table holds applicants' rows, so the report leaves it out."
        ),
    ]


def _whose_loans(prices: Prices) -> str:
    """Say which loans the comparison covers, and what marks a loan as made."""
    loans = f"This is the record, for the {prices.priced.sum():,.0f} loans"
    if not prices.made:
        loans += ". No decision is named, so every row "
        loans += f"{'' if prices.is_a_share else 'with a price '}counts as a loan that was made."
    else:
        loans += f" that were made ({prices.made.meaning})"
        loans += "." if prices.is_a_share else " and have a price."
    blanks = (
        f"In these years a {plain_name(prices.column)} was reported only for a higher-priced loan, "
        "so the groups are compared on the share of their loans that have one."
    )
    private = "It leaves out groups that are too small to show." * prices.leaves_out_groups
    return joined(loans, private, blanks * prices.is_a_share)


def _spec(prices: Prices) -> str:
    """Return a number format with enough decimals for the prices' standard deviation."""
    return f",.{int(np.clip(2 - np.floor(np.log10(prices.values.std() or 1)), 0, 9))}f"


def _scale(prices: Prices) -> _Scale:
    if prices.is_a_share:
        return _Scale(100, "+.1f", "points")
    if prices.basis_points:
        return _Scale(prices.basis_points, "+,.1f", "basis points")
    return _Scale(1, f"+{_spec(prices)}", "")
