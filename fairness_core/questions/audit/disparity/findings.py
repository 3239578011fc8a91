"""An audit in plain sentences, each of which says whose results it describes."""

from fairness_core.base.errors import quoted
from fairness_core.data.grouping import EstimatedGroups
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.disparity import NOT_FLAGGED, UNCLEAR
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.questions.audit.group_words import group_words
from fairness_core.render import wording
from fairness_core.render.wording import in_series, joined, subject_name

_SIGNIFICANT = 0.05
_NOTABLY_MISSING = 0.1  # the share of applicants with no group that belongs in the findings


def what_is_audited(audit: Audit) -> str:
    """Say whether the audit is of the record, the baseline or a what-if, and on which rows."""
    roles, evaluation = audit.roles, audit.evaluation
    if audit.subject == "decisions" and roles.decision:
        return (
            f"This is the record: the lender's decisions in column {quoted(roles.decision.column)}."
        )
    if audit.subject == "outcomes" and roles.outcome:
        result = "approved" if audit.is_of_approvals else "favorable"
        return f"This is the record, counting {roles.outcome.meaning} as {result}."
    rows = "It uses every row with a score."
    if evaluation and audit.is_of_a_model:
        rows = f"It is not the lender's own model. {wording.judged_on(evaluation.study)}"
    elif evaluation and evaluation.penalty:
        rows = wording.judged_on(evaluation.study)
    if audit.subject == "baseline" or evaluation is None:
        return f"This is the baseline: {wording.baseline_name(roles)}. {rows}"
    return (
        f"This is a what-if, and not what happened: {wording.option_settings(evaluation)}. {rows}"
    )


def audit_findings(audit: Audit) -> list[str]:
    """Return the audit's findings as sentences, with the headline first.

    Next comes each flagged group, with the size of its disparity and whether that could be chance,
    and then the caveats from `unjudged_groups`.
    """
    cohort, table, caveats = audit.cohort, audit.table(), unjudged_groups(audit)
    if (lead := audit.leading_group()) is None:
        return [headline(audit), *caveats]

    band, others = audit.screening, audit.flagged()[1:]
    reference = wording.people(cohort.titles[cohort.reference])
    findings = [
        headline(audit),
        f"The group had {_shortfall(audit, lead)} than equal rates would give. Its rate is "
        f"{table['di'][lead]:.3f} times that for {reference}, and a ratio under {band.low:g} or "
        f"over {band.high:g} is flagged. The difference {_chance(audit, lead)}.",
        *(
            f"Also flagged are {wording.people(cohort.titles[group])}, at "
            f"{table['rate'][group]:.1%}: a ratio of {table['di'][group]:.3f}, and "
            f"{_shortfall(audit, group)}. That {_chance(audit, group)}."
            for group in others
        ),
    ]
    return [*findings, *caveats]


def unjudged_groups(audit: Audit) -> list[str]:
    """Return caveats about the applicants for whom the findings say less than they seem to.

    These are groups too small to judge, groups whose flag is unclear or cannot be ruled out, and
    applicants with no group.
    """
    cohort, table, band = audit.cohort, audit.table(), audit.screening
    words = group_words(audit)
    small = [words.names[group] for group in cohort.others if not audit.compared[group]]
    caveats = [f"{words.unjudged}: {in_series(small)}."] if small else []
    caveats += [
        f"The flag for {cohort.titles[group]} is unclear: with no ZIP code, its ratio could be "
        f"anywhere from {row['di']:.3f} to {row['di_weighted']:.3f}."
        for group, row in table[table["finding"] == UNCLEAR].iterrows()
    ]
    if cohort.ungrouped[1] >= _NOTABLY_MISSING * (cohort.ungrouped[1] + cohort.size):
        caveats.append(ungrouped_finding(audit))
    could_be_outside = (table["di_low"] < band.low) | (table["di_high"] > band.high)
    unsure = table.index[could_be_outside & (table["finding"] == NOT_FLAGGED)]
    if len(unsure) and not audit.flagged():
        whom = in_series([cohort.titles[group] for group in unsure])
        grouping = cohort.grouping
        is_ready_made = isinstance(grouping, EstimatedGroups) and grouping.membership.is_ready_made
        evidence = "these probabilities" if is_ready_made else "this many rows"
        caveats.insert(0, f"With {evidence}, a flag cannot be ruled out for {whom}.")
    return caveats


def in_people(audit: Audit) -> str:
    """State the leading group's disparity as a count of people, and whether it could be chance."""
    if (lead := audit.leading_group()) is None:
        return ""
    return (
        f"The group had {_shortfall(audit, lead)} than equal rates would give. The difference "
        f"{_chance(audit, lead, with_p=False)}."
    )


def headline(audit: Audit) -> str:
    """Compare the leading group's rate with the reference's, and say whether it is flagged."""
    cohort, rates = audit.cohort, audit.table()["rate"]
    if (lead := audit.leading_group()) is None:
        return joined("No group can be compared with the reference.", _small_reference(audit))
    group, reference = (
        f"{rates[at]:.1%} of {wording.people(cohort.titles[at])}" for at in (lead, cohort.reference)
    )
    approved = f"The lender approved {group}"
    fared = "repaid" if audit.roles.has_repayment else "had the favorable outcome"
    result = {
        "decisions": approved,
        "outcomes": approved if audit.is_of_approvals else f"{group} {fared}",
        "baseline": f"Under {wording.baseline_name(audit.roles)}, {group} would be approved",
        "option": f"This what-if would approve {group}",
    }[audit.subject]
    compared = f"{result}, against {reference}."
    if audit.table()["finding"][lead] == UNCLEAR:
        return f"{compared} It is unclear whether that is flagged."
    if audit.flagged():
        return f"{compared} That is flagged for review."
    furthest = f"The furthest from the reference is {cohort.titles[lead]}."
    return joined("No group is flagged.", furthest, compared)


def _small_reference(audit: Audit) -> str:
    """Say that the reference group is too small to judge, or return "" if it is large enough."""
    cohort = audit.cohort
    if audit.compared[cohort.reference]:
        return ""
    large = [cohort.groups[group] for group in cohort.others if audit.compared[group]]
    return joined(
        f"The reference, {cohort.titles[cohort.reference]}, is itself too small to judge.",
        f"Choose another, such as {large[0]}." if len(large) > 1 else "",
    )


def finding_in_brief(audit: Audit) -> str:
    """Sum up an audit in one sentence that says whose it is, to stand beside other figures."""
    if (lead := audit.leading_group()) is None:
        return _small_reference(audit)
    whose = "On record"
    if audit.subject == "baseline":
        whose = f"Under {wording.baseline_name(audit.roles)}, on every scored row"
    row, titles, reference = audit.table().iloc[lead], audit.cohort.titles, audit.cohort.reference
    return (
        f"{whose}, the {rate_name(audit)} is {row['rate']:.1%} for {titles[lead]} against "
        f"{audit.table()['rate'][reference]:.1%} for {titles[reference]}: a ratio of "
        f"{row['di']:.3f}, {row['finding']}."
    )


def _shortfall(audit: Audit, group: int) -> str:
    """Return a phrase such as "12 fewer approvals among 340 applicants"."""
    outcomes = "repaid loans" if audit.roles.has_repayment else "favorable outcomes"
    row, results = audit.table().iloc[group], "approvals" if audit.is_of_approvals else outcomes
    change = f"{abs(row['shortfall']):,.0f} {'fewer' if row['shortfall'] > 0 else 'more'}"
    return f"{change} {results} among {row['n']:,} applicants"


def _chance(audit: Audit, group: int, with_p: bool = True) -> str:
    """Return a phrase such as "is unlikely to be chance", by the group's Holm-adjusted p-value."""
    p_value = audit.table()["p_holm"][group]
    size = "< 0.001" if p_value < 0.001 else f"= {wording.p_value(p_value)}"
    verb = "is unlikely to be" if p_value < _SIGNIFICANT else "could be"
    return f"{verb} chance" + f" (adjusted p {size})" * with_p


def ungrouped_finding(audit: Audit) -> str:
    """Say how many applicants have no group, and how their rate compares with the others'.

    If the rates differ, the groups may not stand for everyone.
    """
    cohort, (favorable, size) = audit.cohort, audit.cohort.ungrouped
    everyone, result = size + cohort.size, "a decision" if audit.is_of_approvals else "an outcome"
    result = "a score" if audit.subject == "baseline" else result
    # With the small groups in it, the overall rate would give theirs away in a report.
    others = "the rest" if audit.compared.all() else "the groups that are large enough to judge"
    grouped_rate = audit.result().only(audit.compared).overall_rate
    comparison = f", against {grouped_rate:.1%} for {others}" if audit.compared.any() else ""
    left_out = (
        f"Of the {everyone:,} applicants with {result}, {size:,} ({size / everyone:.0%}) have no "
        f"{group_words(audit).lacking} and are left out."
    )
    if size < FEWEST_IN_A_BAND:  # their rate would be noise, and could single one of them out
        return left_out
    return f"{left_out} Their {rate_name(audit)} is {favorable / size:.1%}{comparison}."


def reference_findings(audit: Audit) -> list[str]:
    """Return a sentence for each alternative reference group that would change a flag."""
    titles, changes = audit.cohort.titles, dict[int, list[str]]()
    for reference, group, impact, finding in audit.flags_under_other_references():
        changes.setdefault(reference, []).append(f"{titles[group]} is {finding} ({impact:.3f})")
    return [
        f"With {titles[reference]} as the reference, {in_series(changed)}."
        for reference, changed in changes.items()
    ]


def rate_name(audit: Audit) -> str:
    return "approval rate" if audit.is_of_approvals else "rate of favorable outcomes"


def unless_on_record(audit: Audit) -> str:
    """Return a label that names the baseline or what-if, or "" for an audit of the record.

    It goes before a finding that a reader would otherwise take for the lender's.
    """
    is_on_record = audit.subject in ("decisions", "outcomes")
    return "" if is_on_record else f"{subject_name(audit.subject, audit.roles)}."
