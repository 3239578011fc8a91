"""Champion and challenger: who is approved by one and not by the other?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.base.errors import InputError
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.applicants import judged_applicants
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.rescoring import cutoff_approving, on_common_rows
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.swaps import Swap, swap_of
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE, UNKNOWN
from fairness_core.measure.counts import passes
from fairness_core.measure.intervals import rate_interval
from fairness_core.measure.paired import Change, Paired
from fairness_core.measure.ranking import auc, auc_change
from fairness_core.scenario import Contender

SETS = ("both", "swapped_in", "swapped_out", "neither")


@dataclass(frozen=True, eq=False)
class Side:
    """The applicants that a champion or a challenger can decide, with its scores if it has any."""

    contender: Contender
    cohort: Cohort
    approved: Floats | None = None  # if None, the `cutoff` decides
    cutoff: float | None = None  # if None as well, it is set to approve the other side's share
    evaluation: Evaluation | None = None  # an option, which is judged on held-out rows
    without: str = ""  # a feature that was taken out of it
    is_matched: bool = False  # whether the cutoff was set to approve the other side's share


@dataclass(frozen=True, eq=False)
class SwapSet:
    """Who is approved by the champion, the challenger, both or neither, and how they fare.

    Both sides are on the same applicants, row for row.
    """

    study: Study
    champion: Side
    challenger: Side
    groups: pd.DataFrame  # each group's counts in `SETS`, approval rates and DI
    bad_rates: pd.DataFrame  # by group and then for everyone; no rows without such outcomes
    aucs: tuple[float, float]
    auc_change: Change
    undecided: Floats  # by group, the champion's applicants whom the challenger has no score for
    swap: Swap | None  # of everyone, if some of the denied have no outcome

    def table(self) -> pd.DataFrame:
        """Return each group's swaps and bad rates as a row. docs/api.md lists the columns."""
        return self.groups.join(self.bad_rates)


def swap_set(study: Study, champion: Side, challenger: Side) -> SwapSet:
    """Compare a champion's and a challenger's decisions on the applicants whom both decide."""
    whole = None if champion.evaluation or challenger.evaluation else champion.cohort
    champion, challenger = _decided(*_on_the_same_rows(champion, challenger))
    cohort = champion.cohort
    assert champion.approved is not None and challenger.approved is not None
    pair = cohort.paired(champion.approved, challenger.approved)
    has_bad_rates = study.roles.outcome and study.roles.outcome.kind != "decision"
    bad_rates = _bad_rates(pair, cohort) if has_bad_rates else pd.DataFrame()
    groups = _by_group(pair, cohort, study.screening.min_group_size)
    undecided = ((whole or cohort).sizes - cohort.sizes).clip(0).round()
    aucs = _aucs(cohort, challenger.cohort, study.assumed)
    change = (challenger.approved - champion.approved) * cohort.applicants
    swap = swap_of(study, cohort, change) if study.denied_risks else None
    return SwapSet(study, champion, challenger, groups, bad_rates, *aucs, undecided, swap)


def _on_the_same_rows(champion: Side, challenger: Side) -> tuple[Side, Side]:
    """Restrict both sides to the applicants whom both can decide."""
    if champion.evaluation and challenger.evaluation:
        first, second = on_common_rows([champion.evaluation, challenger.evaluation])
        return _judged(champion, first), _judged(challenger, second)
    if challenger.evaluation:
        challenger, champion = _shared(_judged(challenger, challenger.evaluation), champion)
        return champion, challenger
    return _shared(
        _judged(champion, champion.evaluation) if champion.evaluation else champion, challenger
    )


def _judged(side: Side, evaluation: Evaluation) -> Side:
    """Return a side with the applicants that an option is judged on, and its decisions for them."""
    cohort, approved = judged_applicants(evaluation)
    return replace(side, cohort=cohort, approved=approved, evaluation=evaluation)


def _shared(base: Side, other: Side) -> tuple[Side, Side]:
    """Restrict both sides to the rows of `base` that `other` has too, in the same order."""
    rows, theirs = base.cohort.file_rows, other.cohort.file_rows
    position = np.full(max(rows.max(), theirs.max()) + 1, -1)
    position[theirs] = np.arange(len(theirs))
    if not len(kept := np.flatnonzero(position[rows] >= 0)):
        raise InputError("No applicant is decided by both the champion and the challenger.")
    whole, at = base.cohort, position[rows[kept]]
    cohort = whole.subset(kept, None if whole.weight is None else whole.weight[kept])
    if left_out := whole.size - cohort.size:
        reason = "no decision" if other.cohort.score is None else "only one of the two scores"
        reason = "no score" if whole.score is None else reason
        cohort = replace(cohort, excluded=whole.excluded | {reason: left_out})
    scores = None if other.cohort.score is None else other.cohort.score[at]
    rescored = replace(cohort, score=scores, lower_is_better=other.cohort.lower_is_better)
    return (
        replace(
            base, cohort=cohort, approved=None if base.approved is None else base.approved[kept]
        ),
        replace(
            other, cohort=rescored, approved=None if other.approved is None else other.approved[at]
        ),
    )


def _decided(*sides: Side) -> list[Side]:
    """Fill in each side's approvals, from its cutoff or else by matching the other side's share."""

    def cut_at(side: Side, cutoff: float) -> Side:
        assert side.cohort.score is not None
        approved = passes(side.cohort.score, cutoff, side.cohort.lower_is_better)
        return replace(side, approved=approved.astype(float), cutoff=cutoff)

    with_cutoffs = [side if side.cutoff is None else cut_at(side, side.cutoff) for side in sides]
    if (
        approved := next(
            (side.approved for side in with_cutoffs if side.approved is not None), None
        )
    ) is None:
        raise InputError("Give the champion or the challenger a cutoff.", "cutoff")
    share = float(np.average(approved, weights=sides[0].cohort.weight))
    return [
        replace(cut_at(side, cutoff_approving(side.cohort, share)), is_matched=True)
        if side.approved is None
        else side
        for side in with_cutoffs
    ]


def _by_group(pair: Paired, cohort: Cohort, min_group_size: int) -> pd.DataFrame:
    """Tabulate each group's swaps, and its approval rate and DI under each side."""
    swaps, reference = pair.swaps(), cohort.reference
    before, after = pair.results(swaps)
    change, low, high = pair.in_measures(lambda result: result.disparate_impact(reference))
    change[reference] = low[reference] = high[reference] = np.nan
    columns = {
        "group": cohort.groups,
        "n": before.size.clip(0).round().astype(int),
        **dict(zip(SETS, pair.set_sizes(), strict=True)),
        "rate": before.rate,
        "challenger_rate": after.rate,
        "di": before.disparate_impact(reference),
        "challenger_di": after.disparate_impact(reference),
        "di_change": change,
        "di_change_low": low,
        "di_change_high": high,
    }
    frame = pd.DataFrame(columns).assign(small=cohort.grouping.effective_sizes < min_group_size)
    is_whole = not (
        (swaps % 1).any() or cohort.is_estimated
    )  # a randomized rule gives expected counts
    return frame.astype(dict.fromkeys(SETS, int)) if is_whole else frame


def _bad_rates(pair: Paired, cohort: Cohort) -> pd.DataFrame:
    """Tabulate the share of unfavorable outcomes in each of the `SETS`, by group and overall.

    A swap set is too small to divide among estimated groups, so those groups get no rates.
    """
    columns: dict[str, Floats] = {}
    for name, by_group in zip(SETS, pair.swaps(), strict=True):
        tallies = np.vstack([by_group * (not cohort.is_estimated), by_group.sum(axis=0).round(6)])
        bad, known = tallies[:, UNFAVORABLE], tallies[:, [UNFAVORABLE, FAVORABLE]].sum(axis=1)
        low, high = np.transpose([rate_interval(counts) for counts in zip(bad, known, strict=True)])
        ends = {"": quotient(bad, known), "_low": low, "_high": high, "_known": known}
        columns |= {f"{name}_bad{end}": values for end, values in ends.items()}
    return pd.DataFrame(columns)


def _aucs(
    champion: Cohort, challenger: Cohort, assumed: AssumedOutcomes | None
) -> tuple[tuple[float, float], Change]:
    """Return each side's AUC, and the change between them. Recorded decisions have no AUC."""
    if assumed:
        champion, challenger = (
            assumed.completed_cohort(side)[0] for side in (champion, challenger)
        )
    known: Bools = champion.outcome != UNKNOWN
    favorable = champion.outcome[known] == FAVORABLE
    weight = champion.applicants[known]
    old, new = (
        None if side.score is None or not known.any() else side.direction * side.score[known]
        for side in (champion, challenger)
    )
    before, after = (
        np.nan if scores is None else auc(scores, favorable, weight) for scores in (old, new)
    )
    if old is None or new is None:
        return (before, after), Change(np.nan, np.nan, np.nan)
    return (before, after), auc_change(old, new, favorable, weight)
