"""Do the groups pay different prices, for the loans that were made?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, quantiles, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError, quoted
from fairness_core.base.progress import progress
from fairness_core.data.cohort import Cohort
from fairness_core.data.grouping import RecordedGroups
from fairness_core.data.higher_priced import is_reported_only_if_high
from fairness_core.data.selection import build_cohort
from fairness_core.evaluation.study import Study
from fairness_core.files.sheet_rows import sheet_rows
from fairness_core.files.table import Table
from fairness_core.files.values import Feature
from fairness_core.inspection import vocabulary
from fairness_core.inspection.doubts import codes_question, not_called_real
from fairness_core.inspection.first_look import (
    FEW_VALUES,
    first_values,
)
from fairness_core.inspection.named_columns import is_price
from fairness_core.inspection.odd_values import isolated_values, off_scale, rows_by_value
from fairness_core.measure.intervals import Z, normal_p
from fairness_core.measure.membership import errors_against
from fairness_core.models.estimated_regression import with_groups
from fairness_core.models.regression import Design, Regression, least_squares
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.audit_choices import numeric_columns
from fairness_core.questions.audit.controls.columns import (
    Control,
    ControlColumns,
    chosen_controls,
    coefficients_table,
    control_columns,
    group_obstacle,
    with_interval,
)
from fairness_core.questions.audit.price import PriceOptions
from fairness_core.questions.privacy import private_groups
from fairness_core.scenario import Filter, Roles

PERCENTILES = (10, 25, 50, 75, 90)
MOST_OVERPRICED = 20
_LARGEST_RATE = 60  # in percent


@dataclass(frozen=True, eq=False)
class Prices:
    """The groups' differences in a price, among the loans that have it and every control.

    Where a price was reported only if it was high, `is_a_share` is true. Then `values` is 1 for a
    higher-priced loan and 0 for any other, so each mean is a share of the loans.
    """

    study: Study
    column: str
    loan_id: str | None
    made: Filter | None  # what marks a loan as made, if anything in the file does
    loans: Floats  # by group, all that were made
    priced: Floats  # those of them that have a price
    controls: ControlColumns
    values: Floats
    fit: Regression
    groups: pd.DataFrame  # indexed by group, less the reference; docs/cli.md lists the columns
    coefficients: pd.DataFrame
    is_a_share: bool
    leaves_out_groups: bool  # that a report may not show

    @property
    def basis_points(self) -> int | None:
        """The number of basis points in one unit of the price, or None if it is not a rate.

        A rate under 1 may be a fraction or a spread, so it is None too unless the file has a known
        layout and the column is not a spread.
        """
        sample = np.abs(self.values[:: max(len(self.values) // 10_000, 1)])
        if not vocabulary.named(vocabulary.RATE, self.column) or np.median(sample) > _LARGEST_RATE:
            return None
        if np.quantile(sample, 0.99) > 1:
            return 100
        is_a_fraction = self.study.table.layout and not vocabulary.named("spread", self.column)
        return 10_000 if is_a_fraction else None

    @cached()
    def distributions(self) -> pd.DataFrame:
        """Return each group's size, mean price and `PERCENTILES`, named "p10" and so on."""
        sample, shares = self.fit.design.sample, np.divide(PERCENTILES, 100)
        rows = np.full((len(sample.sizes), 1 + len(shares)), np.nan)
        for group in np.flatnonzero(self.controls.cohort.grouping.estimable).tolist():
            at, weight = sample.members(group)
            values = self.values[sample.rows[at]]
            rows[group] = np.average(values, weights=weight), *quantiles(values, weight, shares)
        frame = pd.DataFrame(
            rows, columns=["mean", *(f"p{percentile}" for percentile in PERCENTILES)]
        )
        if self.is_a_share:
            frame.iloc[:, 1:] = np.nan
        return frame.assign(
            group=self.controls.cohort.groups, n=sample.sizes.sum(axis=1).round().astype(int)
        )

    @cached()
    def overpriced(self) -> pd.DataFrame:
        """List the loans priced furthest above what the controls predict for the reference."""
        cohort, rows = self.controls.cohort, self.fit.design.sample.rows
        predicted = self.fit.as_the_reference()
        excess = self.values[rows] - predicted
        top = np.argpartition(-excess, min(MOST_OVERPRICED, len(rows)) - 1)[:MOST_OVERPRICED]
        top = top[np.lexsort([rows[top], -excess[top]])]
        in_file = cohort.file_rows[rows[top]]
        columns = {
            "row": in_file + 1,
            "spreadsheet_row": sheet_rows(self.study.table).column(in_file).to_list(),
            "loan_id": self.study.table.texts(self.loan_id).to_series()[in_file].to_list()
            if self.loan_id
            else "",
            "group": np.take(grouping.names, grouping.codes[rows[top]])
            if isinstance(grouping := cohort.grouping, RecordedGroups)
            else None,
            "price": self.values[rows[top]],
            "predicted": predicted[top],
            "excess": excess[top],
        }
        # Without the cheaper loans' prices, nothing predicts what a loan should have cost.
        return pd.DataFrame(columns)[(excess[top] > 0) & (not self.is_a_share)]


def compare_prices(analysis: Analysis) -> Prices | None:
    """Compare the groups' prices. Return None if no column is chosen or looks like a price."""
    analysis.study.dataset.require_rows()
    if (name := chosen_price(analysis)) is None:
        return None
    controls = tuple(control for control in chosen_controls(analysis) if control.name != name)
    # Even to count or list a tiny group's loans would say how many of it were approved.
    private = private_groups(analysis.study.cohort, analysis.fewest_shown)
    return _prices(analysis.study, name, audit_choices.loan_id(analysis), controls, private)


@cached(size=2)
def _prices(
    study: Study,
    name: str,
    loan_id: str | None,
    controls: tuple[Control, ...],
    private: tuple[str, ...],
) -> Prices:
    """Select the loans that were made, and compare column `name` across their groups."""
    progress("Comparing the prices", 0.3)
    table, roles, made = study.table, study.roles, _made(study)
    filters = [*roles.filters, *filter(None, [made])]
    priced = Roles(
        protected=roles.protected.but(reference=None),
        price=name,
        weight=roles.weight,
        filters=filters,
    )
    results = [*roles.result_columns, *([made.column] if made else [])]
    all_loans = build_cohort(table, priced, keep_unknown=True, results=results, private=private)
    is_a_share = is_reported_only_if_high(table, name, all_loans.rows)
    loans = (
        all_loans if is_a_share else build_cohort(table, priced, results=results, private=private)
    )
    reference = study.cohort.groups[study.cohort.reference]
    if reference not in loans.groups:
        raise InputError(
            f"The reference, {quoted(reference)}, has no loan with a price. Choose another."
        )
    if made is None:
        _refuse_unnamed_decisions(study, loans)
    sizes = dict(zip(all_loans.groups, all_loans.sizes, strict=True))
    counts = np.array([sizes[group] for group in loans.groups]), loans.sizes
    columns = control_columns(table, loans.against(reference), controls)
    cohort = columns.cohort
    values = table.column(name).numbers().values[cohort.rows]
    if is_a_share:
        values = np.isfinite(values).astype(float)
    fit, groups = _compared(study, cohort, columns.features, values, is_a_share)
    prices = Prices(
        study,
        name,
        loan_id,
        made,
        *counts,
        columns,
        values,
        fit,
        groups,
        coefficients_table(fit),
        is_a_share,
        bool(private),
    )
    if not is_a_share:
        _refuse_mixed_units(table, name, values)
        _ask_about_strays(prices)
    return prices


def _refuse_mixed_units(table: Table, name: str, rates: Floats) -> None:
    """Refuse a rate that is a percentage in some rows, and a fraction or basis points in others."""
    distinct = np.unique(rates[rates != 0])
    if not vocabulary.named(vocabulary.RATE, name) or len(distinct) < 2 or distinct[0] < 0:
        return
    steps = distinct[1:] / distinct[:-1]
    is_high = rates > distinct[steps.argmax()]
    is_low = ~is_high & (rates > 0)
    low, high = np.median(rates[is_low]), np.median(rates[is_high])
    rarer = rows_by_value(rates, min(is_low, is_high, key=np.count_nonzero), None)
    # Two sets of values that are well apart, and about a hundred times each other.
    if steps.max() > 10 and 50 < high / low < 200 and not_called_real(table, name, rarer):
        raise InputError(
            f"{quoted(name)} seems to mix units: {is_low.sum():,} of its rows are near {low:g}, "
            f"and {is_high.sum():,} are near {high:g}. Write them all in one unit."
        )


def _ask_about_strays(prices: Prices) -> None:
    """Ask about a few isolated prices if the comparison comes out otherwise without them.

    That is so if they move a group's difference by more than its standard error, or decide whether
    it is beyond chance.
    """
    table, cohort, values = prices.study.table, prices.controls.cohort, prices.values
    may_be_a_rate = np.median(values) <= _LARGEST_RATE  # fees can differ tenfold by product
    is_far = isolated_values(values) | (off_scale(values) & may_be_a_rate)
    isolated = rows_by_value(values, is_far, cohort.weight)
    if table.origin.is_built_in or not (strays := not_called_real(table, prices.column, isolated)):
        return
    kept = np.flatnonzero(~np.isin(values, list(strays)))
    others = cohort.subset(kept, None if cohort.weight is None else cohort.weight[kept])
    features = [feature.take(kept) for feature in prices.controls.features]
    _, without = _compared(prices.study, others, features, values[kept], is_a_share=False)
    both = prices.groups, without
    for gap in "raw", "adjusted":
        moved = (prices.groups[gap] - without[gap]).abs()
        error = (without[f"{gap}_high"] - without[gap]) / Z
        before, after = (groups[f"{gap}_low"] * groups[f"{gap}_high"] > 0 for groups in both)
        if (~prices.groups["small"] & ((moved > error) | (before != after))).any():
            raise codes_question(prices.column, strays)


def _refuse_unnamed_decisions(study: Study, loans: Cohort) -> None:
    """Refuse to go on if a column with no role looks like a decision, and varies among `loans`.

    Denied applicants may have been quoted a price too.
    """
    table = study.table
    for name in (column for column in table.names if column not in study.roles.columns):
        is_named = vocabulary.named(
            rf"^(loan |credit |application )?({vocabulary.DECISION})$", name
        )
        if is_named and len(first_values(table, name)) <= FEW_VALUES:
            codes = table.column(name).categories().codes[loans.rows]
            if len(np.unique(codes[codes >= 0])) > 1:
                raise InputError(
                    f"Which of these loans were made? {quoted(name)} differs among those with a "
                    "price. Name it as the decision, or filter on it.",
                    "decision",
                )


def _made(study: Study) -> Filter | None:
    """Return a filter for the loans that were made, or None if nothing in the file shows that.

    The layout's marker comes before the decision because, in HMDA, an approval that was not
    accepted has a rate too.
    """
    table, decision = study.table, study.roles.recorded_decision
    for column, values in table.layout.made.items() if table.layout else ():
        if name := table.find(column):
            return Filter(column=name, values=values)
    return decision.as_filter if decision else None


def _compared(
    study: Study, cohort: Cohort, controls: list[Feature], values: Floats, is_a_share: bool
) -> tuple[Regression, pd.DataFrame]:
    """Fit `values` to the group and the controls, and set each group against the reference."""
    size, reference = cohort.sizes, cohort.reference
    fit = least_squares(Design(cohort, controls), values)
    is_large = cohort.grouping.effective_sizes >= study.screening.min_group_size
    fit = with_groups(fit, reference, is_large, values)
    means, covariance = cohort.grouping.means(values)
    raw_errors = errors_against(covariance, reference)
    estimates, errors = fit.estimates(fit.contrasts)
    if is_a_share:  # a group with no higher-priced loan has no spread, but its 0% is not exact
        pooled = quotient(size * means + size[reference] * means[reference], size + size[reference])
        variances = pooled * (1 - pooled) * (quotient(1, size) + quotient(1, size[reference]))
        error_floor = np.sqrt(variances.clip(0))
        raw_errors = np.maximum(raw_errors, error_floor)
        errors = np.maximum(errors, error_floor * np.sqrt(1 - fit.explained))
    is_empty = (size == 0) | (size[reference] == 0)
    estimates[is_empty], errors[np.minimum(size, size[reference]) < 2] = np.nan, np.nan
    obstacles = [
        ("no rows", []) if empty else group_obstacle(fit, group) if np.isnan(estimate) else ("", [])
        for group, (empty, estimate) in enumerate(zip(is_empty, estimates, strict=True))
    ]
    columns = {
        "group": cohort.groups,
        "n": size.round().astype(int),
        "measure": "share higher-priced" if is_a_share else "mean",
        **with_interval("raw", means - means[reference], raw_errors),
        **with_interval("adjusted", estimates, errors),
        "p_value": normal_p(estimates, errors),
        "small": ~(is_large & is_large[reference]),
        "obstacle": [obstacle for obstacle, _ in obstacles],
        "given_away_by": [names for _, names in obstacles],
    }
    return fit, pd.DataFrame(columns).drop(reference)


def chosen_price(analysis: Analysis) -> str | None:
    """Return the price column: the user's choice, or else the first that looks like a price."""
    numeric = numeric_columns(analysis)
    chosen = PriceOptions.saved_in(analysis.scenario.audit).price or analysis.scenario.roles.price
    usual = (name for name in numeric if is_price(analysis.table, name))
    return chosen if chosen in numeric else next(usual, None)
