"""`compare`: another score against the lender's."""

from dataclasses import dataclass
from typing import Any

from fairness_core.base.arrays import defined
from fairness_core.library.calling import takes
from fairness_core.library.facts import cohort_facts, preamble
from fairness_core.library.opening import open_scenario
from fairness_core.library.requests import CompareRequest
from fairness_core.library.results import Result
from fairness_core.library.scenarios import refuse_threshold_without_score
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.models.swaps.contenders import compare_columns
from fairness_core.questions.models.swaps.result import SwapSet
from fairness_core.questions.models.swaps.words import present_swaps
from fairness_core.render.json_facts import records
from fairness_core.render.parts import lines


@dataclass(eq=False, repr=False)
class Comparison(Result):
    auc: float
    challenger_auc: float
    auc_change: tuple[float, float, float]  # with its 95% interval
    challenger_threshold: float | None


@takes(CompareRequest)
def compare(request: CompareRequest) -> Comparison:
    """Set another score against the lender's score or decisions: who is swapped in, and who out.

    The champion is the `score` at its `threshold`, or else the `decision`.

    Examples
    --------
    >>> loans = {"sex": [*"FFMM"], "old": [1, 2, 3, 4], "new": [1, 3, 2, 4]}
    >>> found = compare(loans, protected="sex", score="old", threshold=3, challenger="new")
    >>> found.table()[["group", "both", "swapped_in", "swapped_out", "neither"]]
      group  both  swapped_in  swapped_out  neither
    0     F     0           1            0        1
    1     M     1           0            1        0
    """
    table, scenario = open_scenario(request)
    refuse_threshold_without_score(scenario, request)
    swaps = compare_columns(Analysis(table, scenario))
    about = preamble(table, scenario.roles, swaps.champion.cohort)
    return Comparison(
        swaps.table(),
        lambda: [lines(*about), *present_swaps(swaps)],
        lambda: swap_facts(swaps),
        *swaps.aucs,
        swaps.auc_change,
        swaps.challenger.cutoff,
    )


def swap_facts(swaps: SwapSet) -> dict[str, Any]:
    names = "auc", "challenger_auc", "auc_change", "auc_change_low", "auc_change_high"
    numbers = {
        "threshold": swaps.champion.cutoff,
        "challenger_threshold": swaps.challenger.cutoff,
        "break_even": swaps.swap.break_even() if swaps.swap else None,
        **dict(zip(names, (*swaps.aucs, *swaps.auc_change), strict=True)),
    }
    facts = {name: None if value is None else defined(value) for name, value in numbers.items()}
    return cohort_facts(swaps.champion.cohort) | facts | {"groups": records(swaps.table())}
