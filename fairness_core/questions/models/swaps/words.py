"""Champion and challenger: who gains, who loses, and what changes."""

import numpy as np
import pandas as pd

from fairness_core.base.arrays import quotient
from fairness_core.evaluation.summaries import SAME_SHARE
from fairness_core.measure.confusion import TRIVIAL_SHARE, UNKNOWN
from fairness_core.questions.models.swaps.charts import swaps_figure
from fairness_core.questions.models.swaps.result import Side, SwapSet
from fairness_core.render import wording
from fairness_core.render.display import Display, Field
from fairness_core.render.fields import GROUP, NOTE, SIZE, noting_small, total_of_groups
from fairness_core.render.parts import Chart, Parts, Text, aside
from fairness_core.render.swap_words import break_even_in_words
from fairness_core.render.wording import joined, number, people
from fairness_core.scenario import Contender, Roles

_MANY_UNDECIDED = 0.05
_SETS = {
    "both": "Approved by both",
    "swapped_in": "Swapped in",
    "swapped_out": "Swapped out",
    "neither": "Denied by both",
}


def contender_name(contender: Contender, roles: Roles) -> str:
    """Return the name under which a champion or challenger is listed in a menu."""
    if contender.kind in ("baseline", "option"):
        return wording.subject_name(contender.kind, roles)
    if contender.kind == "pin":
        return f"Pinned: {contender.pin}"
    return f"Column: {contender.score.column}" if contender.score else "Record: decisions"


def present_swaps(swaps: SwapSet) -> Parts:
    """Show the swap set in full: its summary, a table by group, and the bad rates."""
    titles = swaps.champion.cohort.titles
    frame = noting_small(swaps.groups).assign(group=titles)
    fields = [
        GROUP,
        SIZE,
        *(Field(key, name, ",.0f") for key, name in _SETS.items()),
        Field("di", "Champion's DI", ".3f"),
        Field("challenger_di", "Challenger's DI", ".3f"),
        Field("di_change", "Change in DI", "+.3f", "+.3f", blank=""),
        NOTE,
    ]
    return [
        *swaps_in_brief(swaps),
        Display("Swap set", frame, fields),
        aside(
            "Swapped in: only the challenger approves. Swapped out: only the champion does. DI is "
            f"against {titles[swaps.champion.cohort.reference]}, and each change has its paired "
            "95% interval.",
        ),
        *_bad_rates(swaps),
    ]


def swaps_in_brief(swaps: SwapSet) -> Parts:
    """Show how many decisions would change and for whom, with a chart and any cautions."""
    groups = swaps.groups
    total, scope = total_of_groups(groups[list(_SETS)], groups["n"])
    champion, challenger = _name(swaps.champion), _name(swaps.challenger)
    headline = (
        f"Switching from {champion} to {challenger} would turn {total['swapped_in']:,.0f} denials "
        f"into approvals, and {total['swapped_out']:,.0f} approvals into denials.{scope}"
    )
    shown = groups.index[~groups["small"] | groups["small"].all()]
    figure = swaps_figure(
        groups.loc[shown], [swaps.champion.cohort.titles[group] for group in shown]
    )
    return [
        Text(headline, "lead"),
        joined(_break_even(swaps), _disparity(swaps), _ranking(swaps)),
        *_volume(swaps),
        _undecided(swaps),
        Chart(figure, "Who gains and who loses", "The numbers are applicants."),
        aside(
            _described("champion", swaps.champion),
            _described("challenger", swaps.challenger),
            _rows(swaps),
            wording.outcome_caution(swaps.study) * bool(swaps.study.assumed),
        ),
    ]


def _name(side: Side) -> str:
    """Return a short name for a side, to be used within a sentence."""
    kind, score = side.contender.kind, side.contender.score
    if side.without:
        return f"the same without {side.without}"
    if kind in ("score", "baseline") and score:
        return score.column
    names = {
        "record": "the recorded decisions",
        "baseline": "the baseline",
        "option": "the current what-if",
    }
    return names.get(kind, side.contender.pin)


def _described(role: str, side: Side) -> str:
    """Say what the champion or the challenger is, and where its cutoff came from."""
    kind, score, option = side.contender.kind, side.contender.score, side.evaluation
    if option and kind == "baseline" and not side.without:
        return f"The {role} is the baseline: {wording.no_fix_name(option.study)}."
    if option:
        lenders_score = option.study.roles.score
        what = (
            f"a what-if on {lenders_score.column}"
            if lenders_score and not option.penalty
            else "a what-if"
        )
        return f"The {role} is {what}: {wording.option_settings(option)}."
    if side.cutoff is None:
        return f"The {role} is the record of what the lender decided."
    what = score.column if score else f"the score less what the stand-in credits to {side.without}"
    cutoff = wording.steps_in_words(((side.cutoff, 1.0),))
    rule = f"{cutoff} or {'less' if side.cohort.lower_is_better else 'more'}"
    whose = "the lender's cutoff" if kind == "baseline" else "the cutoff given for it"
    why = "a cutoff set here to approve the same share" if side.is_matched else whose
    return f"The {role} is {what}, approving at {rule}: {why}."


def _rows(swaps: SwapSet) -> str:
    """Say which applicants the comparison uses."""
    if option := swaps.champion.evaluation or swaps.challenger.evaluation:
        if option.study.judged().sizes.sum() == swaps.champion.cohort.size:
            return wording.judged_on(option.study)
        return f"Judged on the {swaps.champion.cohort.size:,} held-out applicants whom both decide."
    return f"This uses all {swaps.champion.cohort.size:,} applicants whom both decide."


def _disparity(swaps: SwapSet) -> str:
    """Say how approvals and DI would change for the groups that fare worst."""
    cohort, groups = swaps.champion.cohort, swaps.groups
    others = groups[~groups["small"] & groups["di_change"].notna()]
    if others.empty or groups["small"][cohort.reference]:
        return ""
    # Who was furthest behind, who would be, and who would surely fall furthest.
    falling = others["di_change"][others["di_change_high"] < 0].nsmallest(1).index
    named = dict.fromkeys([others["di"].idxmin(), others["challenger_di"].idxmin(), *falling])
    return joined(*(_change_for(cohort.titles[group], others.loc[group]) for group in named))


def _change_for(title: str, row: pd.Series) -> str:
    """Say how one group's number of approvals and its DI would change."""
    net = round(row["swapped_in"] - row["swapped_out"])
    return (
        f"There would be {abs(net):,} {'fewer' if net < 0 else 'more'} approvals for "
        f"{people(title)}, whose approval ratio (DI) would go from {row['di']:.3f} to "
        f"{row['challenger_di']:.3f}{_noise(row['di_change_low'], row['di_change_high'])}."
    )


def _break_even(swaps: SwapSet) -> str:
    """Say how those swapped in with no outcome must do for the switch to cost nothing."""
    if not (swap := swaps.swap) or not (words := break_even_in_words(swap, swap, swaps.study)):
        return ""
    return f"Of those swapped in, {swap.swapped_in.unknown:,.0f} have no outcome. {words}"


def _ranking(swaps: SwapSet) -> str:
    """Say how the AUC would change, or return "" if either side has none."""
    (before, after), (change, low, high) = swaps.aucs, swaps.auc_change
    if np.isnan(change):
        return ""
    target = swaps.study.roles.target
    of = " for the lender's past decisions" if target and target.kind == "decision" else ""
    return (
        f"How well the score ranks applicants (AUC{of}) would go from {before:.3f} to {after:.3f} "
        f"(95% interval of the change: {number(low, '+.3f')} to {number(high, '+.3f')})"
        f"{_noise(low, high)}."
    )


def _noise(low: float, high: float) -> str:
    return ", a change that is within noise" if low <= 0 <= high and low < high else ""


def _volume(swaps: SwapSet) -> Parts:
    """Warn if the sides approve different shares, or either approves nearly all or nearly none."""
    total = swaps.groups[["n", *_SETS]].sum()
    before, after = (
        (total["both"] + total[only]) / total["n"] for only in ("swapped_out", "swapped_in")
    )
    differs = (
        f"The champion approves {before:.1%} of applicants and the challenger {after:.1%}, so part "
        "of the change comes from lending another amount."
    )
    is_trivial = any(not TRIVIAL_SHARE < share < 1 - TRIVIAL_SHARE for share in (before, after))
    warning = joined(
        differs * bool(abs(after - before) > SAME_SHARE), wording.TRIVIAL_CAUTION * is_trivial
    )
    return [Text(warning, "warning")]


def _undecided(swaps: SwapSet) -> Text:
    """Say how many applicants only one side decides, as a warning if any group loses many."""
    if not (total := swaps.undecided.sum()):
        return aside()
    shares = quotient(swaps.undecided, swaps.undecided + swaps.groups["n"].to_numpy())
    words = (
        f"{total:,.0f} applicants are left out because only one side decides them. That is "
        f"{np.nanmax(shares):.0%} of {swaps.champion.cohort.titles[np.nanargmax(shares)]}, the "
        "most of any group."
    )
    return Text(words, "warning" if np.nanmax(shares) >= _MANY_UNDECIDED else "aside")


def _bad_rates(swaps: SwapSet) -> Parts:
    """Show how often loans went bad among those swapped in, swapped out and unchanged."""
    if swaps.bad_rates.empty:
        return []
    frame: pd.DataFrame = swaps.bad_rates.assign(
        group=[*swaps.champion.cohort.titles, wording.ALL_GROUPS]
    )
    is_estimated = swaps.champion.cohort.is_estimated
    fields = [
        field
        for key, name in _SETS.items()
        for field in (
            Field(f"{key}_bad", f"{name}: went bad", ".1%", ".1%", applicants=f"{key}_bad_known"),
            Field(f"{key}_bad_known", f"{name}: outcomes known", ",.0f"),
        )
    ]
    bad = wording.words_for(swaps.study.roles).unfavorable
    return [
        Text("How did they do?", "heading"),
        Display("Bad rates", frame.tail(1) if is_estimated else frame, [GROUP, *fields]),
        aside(
            f"The share of {bad} among those with an outcome, with 95% intervals. A challenger "
            "does better if those it swaps in go bad less often than those it swaps out.",
            "There is no row for each group, because the groups are only estimated, and too few "
            "applicants are swapped to divide among them." * is_estimated,
            "These rates leave out the applicants who have no outcome."
            if (swaps.champion.cohort.outcome == UNKNOWN).any()
            else "",
        ),
    ]
