"""Page one of the report, for someone who reads nothing else."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairness_core.base.errors import InputError
from fairness_core.measure.disparity import FLAGGED, JUDGED, UNCLEAR
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.controls.result import Controlled, after_controls
from fairness_core.questions.audit.controls.words import controls_finding
from fairness_core.questions.audit.disparity.findings import (
    finding_in_brief,
    headline,
    in_people,
    rate_name,
    unjudged_groups,
    what_is_audited,
)
from fairness_core.questions.audit.disparity.result import Audit, audit_beside, audit_for_findings
from fairness_core.questions.audit.estimates.words import how_estimated
from fairness_core.questions.audit.overview.result import overview
from fairness_core.questions.audit.overview.words import about_the_rounding
from fairness_core.questions.audit.price.result import compare_prices
from fairness_core.questions.audit.price.words import price_finding
from fairness_core.questions.audit.trends.result import over_time
from fairness_core.questions.audit.trends.words import trend_finding
from fairness_core.questions.compare.alternatives.result import Alternatives, search_alternatives
from fairness_core.questions.compare.alternatives.words import search_verdict
from fairness_core.questions.compare.fixes.words import cost_in_words
from fairness_core.questions.compare.options.result import ReviewedOptions, compare_options
from fairness_core.questions.compare.options.words import (
    approvals_in_words,
    option_cautions,
    option_in_words,
    option_method,
)
from fairness_core.questions.cutoff import CutoffNeededError
from fairness_core.questions.data.composition.words import attribute_caution, leak_caution
from fairness_core.questions.explore.sharing.disclosed import (
    disclosed_options,
    disclosed_search,
    report_disclosure,
)
from fairness_core.render import wording
from fairness_core.render.display import POINTS, SIGNED_POINTS, Display, Field
from fairness_core.render.parts import Parts, Text, aside
from fairness_core.render.wording import joined
from fairness_core.reporting.provenance import carried_over, changed_figures, recommendation
from fairness_core.scenario import Review

_MOST_GROUPS, _MOST_OPTIONS = 8, 4  # so that it stays near one page
_NO_VERDICT = "These findings are statistical, not a legal verdict."


@dataclass(frozen=True, eq=False)
class Brief:
    """What a review has found. `obstacles` says why any part is lacking."""

    analysis: Analysis
    review: Review
    audit: Audit | None
    options: ReviewedOptions | None
    search: Alternatives | None
    obstacles: list[str]


def brief(analysis: Analysis, review: Review, compared: ReviewedOptions | None = None) -> Brief:
    """Gather a review's findings. Pass its options as `compared` if they are at hand already."""
    review, analysis = review.but(scenario=analysis.scenario), analysis.for_a_report()
    audit = options = search = None
    obstacles = []
    try:
        audit = audit_for_findings(analysis.study) if analysis.study.roles.has_results else None
    except CutoffNeededError as error:  # a review saved without one still opens
        obstacles.append(f"There are no findings yet. {error}")
    try:
        options = compared or compare_options(analysis, review)
        options = disclosed_options(report_disclosure(analysis, review), options)
    except InputError as error:
        obstacles.append(f"No options are compared. {error}")
    try:
        search = search_alternatives(analysis)
        search = search and disclosed_search(search)
    except InputError as error:
        obstacles.append(f"No alternative was searched for. {error}")
    return Brief(analysis, review, audit, options, search, obstacles)


def first_page(summary: Brief) -> Parts:
    """Present what happened, what could be done and what is recommended, with any cautions."""
    analysis, review, options = summary.analysis, summary.review, summary.options
    happened: Parts = [Text(_of_the_price(analysis) or joined(*summary.obstacles[:1]), "lead")]
    if summary.audit:
        happened = _what_happened(analysis, summary.audit)
    return [
        *happened,
        carried_over(review),
        changed_figures(review),
        *_under("What could be done?", _choices(summary)),
        *_under("What do we recommend?", _recommendation(review, options)),
        *dict.fromkeys(
            caution(evaluation)
            for caution in (attribute_caution, leak_caution)
            for evaluation in (options.evaluations if options else [])
        ),
        _NO_VERDICT,
    ]


def sign_off() -> Display:
    """Return a blank table for the preparer, the reviewer and the approver to sign."""
    blanks = dict.fromkeys(("Name", "Signature", "Date"), "")
    frame = pd.DataFrame({"Sign-off": ["Prepared by", "Reviewed by", "Approved by"], **blanks})
    return Display("Sign-off", frame, [Field(name, name) for name in frame])


def _under(heading: str, parts: Parts) -> Parts:
    """Put a heading over the parts, or return nothing if they are all empty."""
    return [Text(heading, "heading"), *parts] if any(parts) else []


def _what_happened(analysis: Analysis, audit: Audit) -> Parts:
    """Present the findings: the disparity, what controls leave of it, prices and the trend.

    Nothing here depends on the current option, or on a pin.
    """
    left_out, beside = sum(audit.cohort.excluded.values()), audit_beside(audit, analysis.study)
    share = left_out / (left_out + audit.cohort.size)
    remaining = change = ""
    with suppress(InputError):  # here and below, the question's own section gives the reason
        remaining = (
            controls_finding(controlled) if (controlled := after_controls(analysis, audit)) else ""
        )
    with suppress(InputError):
        change = trend_finding(trend) if (trend := over_time(analysis, audit)) else ""
    return [
        Text(plain_headline(audit), "lead"),
        joined(
            in_people(audit), *unjudged_groups(audit), finding_in_brief(beside) if beside else ""
        ),
        *_every_attribute(analysis, audit),
        aside(
            what_is_audited(audit),
            how_estimated(audit.cohort),
            f"In all, {left_out:,} ({share:.0%}) are left out; the section on the data says why."
            * bool(left_out),
        ),
        *_under("What remains after controls?", [remaining]),
        *_under("Do the groups pay different prices?", [_of_the_price(analysis)]),
        *_under("Is it getting better?", [change]),
    ]


def _bad_result(audit: Audit) -> tuple[str, str]:
    """Name the unfavorable result as a verb and as a heading, such as "were denied", "Denied"."""
    if audit.is_of_approvals:
        return "were denied" if audit.subject != "baseline" else "would be denied", "Denied"
    if audit.roles.has_repayment:
        return "failed to repay", "Did not repay"
    return "lacked the favorable outcome", "Unfavorable"


def plain_headline(audit: Audit) -> str:
    """Say how many times as often the leading group had the bad result as the reference did.

    It ends with whether that is flagged.
    """
    if (lead := audit.leading_group()) is None:
        return headline(audit)
    cohort, table, verb = audit.cohort, audit.table(), _bad_result(audit)[0]
    group, reference = (wording.people(cohort.titles[at]) for at in (lead, cohort.reference))
    group_rate, reference_rate = (1 - table["rate"][at] for at in (lead, cohort.reference))
    times = table["denial_ratio"][lead]
    often = "more often than" if group_rate > reference_rate else "less often than"
    if np.isfinite(times) and times >= 0.95:
        often = "about as often as" if times < 1.05 else f"{times:.1f} times as often as"
    spec = ".0%" if min(group_rate, reference_rate) >= 0.1 else ".1%"
    said = (
        f"{group} {verb} {often} {reference} ({group_rate:{spec}} against {reference_rate:{spec}})."
    )
    if audit.subject == "baseline":
        said = f"under {wording.baseline_name(audit.roles)}, {said}"
    verdicts = {
        FLAGGED: "That is flagged for review.",
        UNCLEAR: "It is unclear whether that is flagged.",
    }
    unflagged = f"No group by {wording.plain_name(cohort.attribute)} is flagged."
    return joined(wording.capitalized(said), verdicts.get(table["finding"][lead], unflagged))


def _every_attribute(analysis: Analysis, audit: Audit) -> Parts:
    """Present one table of the judged groups of every attribute.

    If that would be long, it keeps only the flagged groups and each attribute's leading group.
    """
    all_audits, rows = overview(analysis), []
    protected = analysis.scenario.roles.protected
    for pair in all_audits.first_pairs:
        if pair_audit := audit if pair.attribute == protected else pair.audit:
            judged = _judged_groups(pair_audit, all_audits.adjusted.get(pair.attribute))
            withheld = dict.fromkeys(("bad", "usual") * all_audits.is_rounded(pair), np.nan)
            rows += [row | withheld for row in judged]
    if not rows:
        return []
    frame, band = pd.DataFrame(rows), audit.screening
    if len(frame) > _MOST_GROUPS:
        frame = frame[frame["leads"] | (frame["finding"] == FLAGGED)]
    frame = frame.assign(attribute=frame["attribute"].mask(frame["attribute"].duplicated(), ""))
    bad = _bad_result(audit)[1]
    fields = [
        Field("attribute", "Attribute"),
        Field("group", "Group"),
        Field("finding", "Finding"),
        Field("n", "Applicants", ",.0f"),
        Field("bad", bad, ".1%", blank="–"),
        Field("reference", "Compared with"),
        Field("usual", f"{bad} there", ".1%", blank="–"),
        Field("remaining", "Difference after controls", SIGNED_POINTS, blank="", optional=True),
    ]
    unshown = [pair.attribute.name for pair in all_audits.first_pairs if pair.problem]
    return [
        Display("Every attribute", frame, fields),
        aside(
            f"A group is flagged if its {rate_name(audit)} is under {band.low:.0%}, or over "
            f"{band.high:.0%}, of the one that it is compared with.",
            f"Groups not flagged, and not shown: {len(rows) - len(frame)}."
            * (len(rows) > len(frame)),
            f"Could not be compared: {wording.in_series(unshown)}." if unshown else "",
            about_the_rounding(all_audits),
        ),
    ]


def _judged_groups(audit: Audit, adjusted: Controlled | None) -> list[dict[str, Any]]:
    """Return a row for each judged group, with its rate of the bad result and the reference's."""
    cohort, table = audit.cohort, audit.table()
    remaining = -adjusted.groups.query("not small")["effect"] if adjusted else pd.Series()
    return [
        {
            "attribute": wording.capitalized(wording.plain_name(cohort.attribute)),
            "group": cohort.groups[group],
            "n": table["n"][group],
            "bad": 1 - table["rate"][group],
            "reference": cohort.groups[cohort.reference],
            "usual": 1 - table["rate"][cohort.reference],
            "remaining": remaining.get(group, np.nan),
            "finding": table["finding"][group],
            "leads": group == audit.leading_group(),
        }
        for group in cohort.others
        if table["finding"][group] in (*JUDGED, UNCLEAR)
    ]


def _of_the_price(analysis: Analysis) -> str:
    """Return the finding on price, or "" unless the user has named the price column."""
    if analysis.scenario.audit.price or analysis.scenario.roles.price:
        with suppress(InputError):  # its own section gives the reason
            return price_finding(prices) if (prices := compare_prices(analysis)) else ""
    return ""


def _choices(summary: Brief) -> Parts:
    """Present the options' gaps and costs in brief, and the search for an alternative."""
    options, search = summary.options, summary.search
    # Figures from other rows than the options' would give one option two costs.
    searched = search and search_verdict(search, with_figures=not search.has_own_rows)
    parts: Parts = [
        f"A less discriminatory alternative was searched for. {searched}" if searched else ""
    ]
    if options is None or not options.has_baseline or len(options.table) == 1:
        return parts
    baseline, table = options.evaluations[0], options.table
    study, gap = baseline.study, wording.CRITERIA[baseline.criterion].plainly
    shown = sorted({*range(1, len(table))[:_MOST_OPTIONS], *filter(None, [options.recommended])})
    metric = options.metric
    frame = table.loc[shown].assign(
        cost=[
            ""
            if np.isnan(table[f"{metric}_change"][at])
            else wording.capitalized(cost_in_words(table.loc[at], metric, study))
            for at in shown
        ],
        name=[f"{table['name'][at]} ({option_method(options, at)})" for at in shown],
        approvals=[approvals_in_words(options, at) for at in shown],
        caution=[option_cautions(options, at) for at in shown],
    )
    fields = [
        Field("name", "Option"),
        Field("gap", "Gap left", POINTS),
        Field("cost", "Cost", optional=True),
        Field("approvals", "Approvals"),
        Field("caution", "Caution", optional=True),
    ]
    return [
        f"These are what-ifs. Under the baseline, {wording.no_fix_name(study)}, the gap in {gap} "
        f"is {wording.points(table['gap'][0])}.",
        Display("Options in brief", frame, fields),
        aside(
            f"What-ifs are of all {study.cohort.size:,} applicants who have a score."
            * bool(
                study.roles.score
                and summary.audit
                and summary.audit.cohort.size != study.cohort.size
            ),
            wording.judged_with_chance(baseline),
            wording.profit_basis(options.payoffs if metric == "profit" else None, study.roles),
            wording.outcome_caution(study) * bool(study.denied_risks),
        ),
        *parts,
    ]


def _recommendation(review: Review, options: ReviewedOptions | None) -> Parts:
    """Present the recommended option, with its figures if it has any on this data."""
    if options is None or not (options.has_baseline and review.recommended):
        return [recommendation(review)]
    if options.recommended is None:
        return [
            recommendation(review),
            "It was pinned on other data or roles, so it has no figures here.",
        ]
    at = options.recommended
    return [recommendation(review), option_in_words(options, at) if at else ""]
