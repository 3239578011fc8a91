"""Plain sentences written from the numbers, whichever way they fall."""

import pandas as pd

from fairness_core import wording
from fairness_core.auditing import Audit
from fairness_core.measure.disparity import FLAGGED, NOT_FLAGGED, TOO_FEW
from fairness_core.study import Study
from fairness_core.wording import in_series

_SIGNIFICANT = 0.05
_NOTABLY_MISSING = 0.1  # the share of applicants with no group that belongs in the findings


def audit_findings(audit: Audit) -> list[str]:
    """How large the disparity is, then whether it could be chance, then who could not be judged."""
    cohort, band = audit.cohort, audit.screening
    table = audit.table().assign(title=cohort.titles)
    small = table.loc[table["finding"] == TOO_FEW, "title"].tolist()
    caveats = [f"Too few rows to judge: {in_series(small)}."] if small else []
    if cohort.ungrouped[1] >= _NOTABLY_MISSING * (cohort.ungrouped[1] + cohort.size):
        caveats.append(ungrouped_finding(audit))
    at = audit.result().most_affected(cohort.reference, audit.compared)
    if at is None or table["finding"][at] not in (FLAGGED, NOT_FLAGGED):
        return ["No group can be compared with the reference.", *caveats]

    group, reference = table.iloc[at], table.iloc[cohort.reference]
    flagged = table.loc[table["finding"] == FLAGGED, "title"].tolist()
    limits = f"the screening band of {band.low:g} to {band.high:g}"
    headline = f"No group is flagged: every ratio is inside {limits}."
    if flagged:
        headline = f"Flagged: {in_series(flagged)}, with a ratio outside {limits}."
    size = (
        f"The {audit.rate_name} is {group['rate']:.1%} for {group['title']} against "
        f"{reference['rate']:.1%} for {reference['title']}, a ratio of {group['di']:.3f}. That is "
        f"{abs(group['shortfall']):,.0f} {'fewer' if group['shortfall'] > 0 else 'more'} of its "
        f"{group['n']:,} applicants than equal rates would give."
    )
    odds = "is unlikely to be" if group["p_holm"] < _SIGNIFICANT else "could be"
    p_value = "< 0.001" if group["p_holm"] < 0.001 else f"= {wording.p_value(group['p_holm'])}"
    chance = f"The difference {odds} chance (adjusted p {p_value})."
    if not flagged and (group["di_low"] < band.low or group["di_high"] > band.high):
        chance += " With this many rows, a ratio outside the band cannot be ruled out."
    return [headline, size, chance, *caveats]


def ungrouped_finding(audit: Audit) -> str:
    """How those with no group fared. If they differ, the groups may not stand for everyone."""
    cohort, (favorable, size) = audit.cohort, audit.cohort.ungrouped
    everyone, result = size + cohort.size, "a decision" if audit.of_decisions else "an outcome"
    return (
        f"Of the {everyone:,} applicants with {result}, {size:,} ({size / everyone:.0%}) have no "
        f"{cohort.attribute} on record and are left out. Their {audit.rate_name} is "
        f"{favorable / size:.1%}, against {audit.result().overall_rate:.1%} for the rest."
    )


def reference_findings(audit: Audit) -> list[str]:
    """Which flags depend on the choice of reference."""
    titles, changes = audit.cohort.titles, dict[int, list[str]]()
    for reference, group, impact, finding in audit.flags_under_other_references():
        changes.setdefault(reference, []).append(f"{titles[group]} is {finding} ({impact:.3f})")
    return [
        f"With {titles[reference]} as the reference, {in_series(changed)}."
        for reference, changed in changes.items()
    ]


def proxy_finding(study: Study, strengths: pd.DataFrame, joint: pd.DataFrame) -> str:
    """From `feature_strengths` and `joint_strengths`."""
    reference, real = study.cohort.titles[study.cohort.reference], joint.query("auc > by_chance")
    if real.empty:
        return (
            f"On these rows the features tell no group from {reference} better than chance could, "
            "so the ranking below may be noise."
        )
    best = real.loc[real["auc"].idxmax()]
    return (
        f"Together the features tell {best['group']} from {reference} with an AUC of "
        f"{best['auc']:.3f}, where 0.5 is a coin toss and 1 is certainty. Alone, "
        f"{strengths['feature'][0]} does it best. A feature that predicts the group better than "
        "the outcome is the first to question."
    )
