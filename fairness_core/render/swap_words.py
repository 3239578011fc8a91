"""What to say of a fix when the denied have no outcome: its swap, its break-even and its range."""

import numpy as np
import pandas as pd

from fairness_core.evaluation.study import Study
from fairness_core.evaluation.swaps import Swap, Swaps
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.confusion import ACCURACY
from fairness_core.render import wording
from fairness_core.render.display import Field
from fairness_core.scenario import Metric, Payoffs


def swap_in_words(swaps: Swaps | None, study: Study, for_profit: Payoffs | None = None) -> str:
    """Say whom a fix approves in place of whom, and at what default rate it breaks even.

    Return "" if too few change sides for a default rate to mean anything, or to be shown.
    """
    if not isinstance(swaps, Swaps):
        return ""
    priced = swaps.counted_by_amount if for_profit else swaps.counted
    break_even = break_even_in_words(priced, swaps.counted, study, for_profit)
    return break_even and f"{_who_for_whom(swaps.counted)} {break_even}"


def _who_for_whom(swap: Swap) -> str:
    gained, lost = swap.swapped_in, swap.swapped_out
    who = (
        "whom the lender denied"
        if round(gained.unknown - gained.denied) == 0
        else "with no outcome"
    )
    sentence = f"This approves {gained.unknown:,.0f} people {who}"
    if round(gained.known):
        sentence += f" and {gained.known:,.0f} whose outcome is on record"
    replaced = {
        f"{lost.known:,.0f} loans, of which {lost.default_rate:.0%} defaulted": round(lost.known),
        f"{lost.unknown:,.0f} people with no outcome": round(lost.unknown),
    }
    if in_place := ", and ".join(wording.those_that_apply(replaced)):
        sentence += f", in place of {in_place}"
    return f"{sentence}."


def break_even_in_words(
    swap: Swap, in_people: Swap, study: Study, for_profit: Payoffs | None = None
) -> str:
    """State the default rate at which a swap, which may be by amount, costs nothing."""
    if not _are_enough(in_people):
        return ""
    people = in_people.swapped_in.unknown
    rate, metric = swap.break_even(for_profit or ACCURACY), "profit" if for_profit else "accuracy"
    by_amount = ", by amount," * bool(for_profit and study.roles.amount)
    if np.isnan(rate):
        return ""
    if rate <= 0:
        return f"It costs {metric} even if all {people:,.0f} would repay."
    if rate >= 1:
        return f"It costs no {metric} even if all {people:,.0f} would default."
    return (
        f"It costs no {metric} if fewer than {rate:.0%} of those {people:,.0f}{by_amount} would "
        f"default. At a denied risk of {study.settings.denied_risk:g}, "
        f"{swap.assumed_default_rate:.0%} would."
    )


def _are_enough(swap: Swap) -> bool:
    """Say whether enough people change sides for a default rate among them to be shown."""
    is_a_handful = 0 < swap.swapped_out.known < FEWEST_IN_A_BAND
    return swap.swapped_in.unknown >= FEWEST_IN_A_BAND and not is_a_handful


def risks_in_words(study: Study) -> str:
    return f"a denied risk of {study.denied_risks[0]:g} to {study.denied_risks[-1]:g}"


def range_in_words(ends: object, metric: Metric) -> str:
    """Write the least and the most that a change could be, or "" if it has no range.

    >>> range_in_words([-0.012, 0.001], "accuracy")
    '-1.2 to +0.1 points'
    """
    if not isinstance(ends, list) or np.isnan(ends).any():
        return ""
    times, spec, unit = (1, "+,.0f", "") if metric == "profit" else (100, "+.1f", " points")
    return " to ".join(wording.number(times * end, spec) for end in ends) + unit


def range_in_a_sentence(ends: object, metric: Metric, study: Study) -> str:
    """Say in brackets the best and the worst that a change could be, or "" if it has no range."""
    if not range_in_words(ends, metric):
        return ""
    assert isinstance(ends, list)
    times, spec = (1, ",.0f") if metric == "profit" else (100, ".1f")
    worst, best = (
        f"a {'gain' if end > 0 else 'cost'} of {times * abs(end):{spec}}" for end in ends
    )
    return f" (between {best} and {worst}, at {risks_in_words(study)})"


def with_ranges(frame: pd.DataFrame) -> pd.DataFrame:
    """Add the columns that `range_fields` shows, wherever outcomes are missing."""
    if "break_even" not in frame:
        return frame
    metrics: tuple[Metric, ...] = ("accuracy", "profit")
    ranges = {
        f"{metric}_range": [
            range_in_words(ends, metric) for ends in frame[f"{metric}_change_range"]
        ]
        for metric in metrics
    }
    is_shown = frame["break_even"].between(0, 1)
    if "swaps" in frame:
        is_shown &= frame["swaps"].map(lambda swaps: _are_enough(swaps.counted), "ignore").eq(True)
    return frame.assign(**ranges, break_even=frame["break_even"].where(is_shown))


def range_fields(study: Study) -> list[Field]:
    """Return the columns for how a change depends on the missing outcomes, if any are missing."""
    if not study.denied_risks:
        return []
    meaning = "The default rate among those newly approved with no outcome that costs no accuracy"
    return [
        Field("accuracy_range", f"Change in accuracy at {risks_in_words(study)}", optional=True),
        Field("profit_range", f"Change in profit at {risks_in_words(study)}", optional=True),
        Field(
            "break_even", "Break-even default rate, for accuracy", ".1%", blank="–", help=meaning
        ),
    ]
