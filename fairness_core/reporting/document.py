"""What a report says, in order. The HTML file and the workbook are two renderings of it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from fairness_core import __version__
from fairness_core.base.errors import InputError
from fairness_core.base.options import Options
from fairness_core.base.progress import progress
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.questions import law
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.disparity.findings import audit_findings, what_is_audited
from fairness_core.questions.audit.disparity.result import Audit, audit_beside
from fairness_core.questions.audit.disparity.words import (
    forest_chart,
    groups_display,
    present_groups,
    present_reference,
)
from fairness_core.questions.compare.alternatives.result import Alternatives
from fairness_core.questions.compare.alternatives.words import present_alternatives
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.compare.fixes.words import cheapest_fix, fixes_warnings, present_fixes
from fairness_core.questions.compare.options.result import ReviewedOptions
from fairness_core.questions.compare.options.words import present_options
from fairness_core.questions.cutoff import CutoffNeededError
from fairness_core.questions.data.composition.result import composition
from fairness_core.questions.data.composition.words import present_composition
from fairness_core.questions.deeper.calibration.words import present_calibration, roc_chart
from fairness_core.questions.explore.formula.result import write_out
from fairness_core.questions.explore.formula.words import present_formula
from fairness_core.questions.explore.sharing.disclosed import (
    disclosed_calibration,
    disclosed_fixes,
    disclosed_frontier,
    is_interpolated,
    report_disclosure,
)
from fairness_core.questions.models.swaps.contenders import compare_contenders
from fairness_core.questions.models.swaps.words import present_swaps
from fairness_core.questions.privacy import handful
from fairness_core.questions.question import Question, ReportSection
from fairness_core.questions.registry import questions
from fairness_core.render import wording
from fairness_core.render.display import Display, Field
from fairness_core.render.parts import Document, Parts, Section, Text, aside
from fairness_core.render.wording import joined
from fairness_core.reporting.first_page import brief, first_page, sign_off
from fairness_core.reporting.small_cells import without_small_cells
from fairness_core.scenario import Review

_TERMS = (
    "Disparate impact (DI) is a group's rate divided by the reference group's, and the statistical "
    "parity difference (SPD) is its rate minus the reference's. A gap is the highest group's rate "
    "minus the lowest's, in percentage points. TPR is the share approved among favorable outcomes, "
    "and FPR among unfavorable ones. Shortfall is how many more applicants would have had the "
    "result at the reference's rate."
)
_INTERVALS = (
    "Intervals are 95%: Wilson's for a rate, Newcombe's for SPD, and the Miettinen-Nurminen score "
    "interval for DI. The p-value is Fisher's, two-sided, with Holm's adjustment for the number of "
    "groups beside it."
)
_OF_ESTIMATES = (
    "Every figure by group is an estimate. Intervals are 95%, and they and the p-values come from "
    "the normal approximation. Thresholds by group and reweighing are not compared, since they "
    "need each applicant's actual group."
)
_INTERPOLATED_FRONTIER = (
    "The frontier's lines are approximate. They are interpolated to keep each applicant private."
)
_INTERPOLATED_ROC = (
    "The curves are approximate. To keep each applicant private, they are straight across each "
    f"band of at least {FEWEST_IN_A_BAND} of a group."
)
_INTERPOLATED_PRECISION = "Precision is approximate here, to keep each applicant private."
_NO_ERROR_RATES = (
    "TPR and FPR are left out here, since they would show the outcomes of fewer than "
    f"{FEWEST_IN_A_BAND} applicants of a group."
)
_WITHOUT_A_HANDFUL = (
    "The overall approvals, accuracy and profit here leave out the groups that are too small to "
    "show, whose results could otherwise be had by subtraction."
)
_LIMITS = (
    "A flag is a reason to look further, and not a legal finding. The four-fifths band is a "
    "screening convention borrowed from employment law. A disparity can come from factors that "
    "this file does not hold, and the absence of a flag does not rule out discrimination."
)


def build_document(analysis: Analysis, review: Review) -> Document:
    """Assemble the report's sections, withholding small cells unless the data is built in."""
    progress("Writing the report", 0.2)
    summary = brief(analysis, review)
    analysis, review, roles = summary.analysis, summary.review, analysis.scenario.roles
    audit, options, search = summary.audit, summary.options, summary.search
    cohort = audit.cohort if audit else analysis.study.cohort
    sections = [
        Section("Findings", [*first_page(summary), sign_off()]),
        Section("The data", present_composition(composition(analysis), cohort)),
        *([Section("The audit", _groups(analysis, audit))] if audit else []),
        *_closer_look(analysis, review, audit),
        *_behind_the_scores(analysis, review),
        *(_options(analysis, review, options) if options else []),
        *([_search(analysis, search)] if search else []),
        _method(analysis, options, summary.obstacles),
    ]
    sections = [
        Section(
            section.title,
            without_small_cells(
                section.parts, cohort, analysis.fewest_shown, analysis.scenario.screening
            ),
        )
        for section in sections
    ]
    subtitle = f"{cohort.size:,} applicants, by {wording.plain_name(roles.protected.name)}"
    if (origin := analysis.table.origin).is_built_in:
        subtitle = f"{origin.name}: {subtitle}"
    if roles.scope:
        subtitle += f". Only rows with {roles.scope}"
    return Document(review.title, subtitle, sections, review.model_dump_json())


def _groups(analysis: Analysis, audit: Audit) -> Parts:
    """Present the audit's findings, chart and group table, and any audit that goes beside it."""
    classes = audit_choices.protected_classes(analysis.table, analysis.scenario.roles.protected)
    parts: Parts = [joined(*audit_findings(audit)), what_is_audited(audit), forest_chart(audit)]
    parts += [*present_groups(audit, classes), *present_reference(audit)]
    if beside := audit_beside(audit, analysis.study):
        title = "Groups, at the cutoff" if beside.subject == "baseline" else "Groups, on record"
        parts += [what_is_audited(beside), groups_display(beside, title)]
    return parts


def _closer_look(analysis: Analysis, review: Review, of_findings: Audit | None) -> list[Section]:
    """Return the sections that answer the Audit page's questions, as the user left them."""
    sections = [Section("Across the data", _answers(analysis, "data"))]
    with suppress(InputError):  # the findings or the options give the reason
        audit = audit_choices.audit_of(analysis)
        parts = _answers(analysis, "subject")
        if of_findings is None or audit.subject != of_findings.subject:
            parts = [
                joined(*audit_findings(audit)),
                *_closer_groups(analysis, review, audit),
                *parts,
            ]
        if parts:
            sections.append(Section("A closer look", [what_is_audited(audit), *parts]))
    return sections


def _closer_groups(analysis: Analysis, review: Review, audit: Audit) -> Parts:
    """Present the group table for the closer look.

    A what-if's error rates are withheld where the live panel would interpolate them.
    """
    table = groups_display(audit, "Groups, in the closer look")
    if audit.subject != "option":
        return [table]
    if not is_interpolated(report_disclosure(analysis, review), analysis.current):
        return [table]
    fields = [field for field in table.fields if field.key not in ("known", "tpr", "fpr")]
    return [Display(table.title, table.frame, fields), aside(_NO_ERROR_RATES)]


def _behind_the_scores(analysis: Analysis, review: Review) -> list[Section]:
    """Return the section that answers the Models page's questions, as the user left them."""
    challenger = Question(
        title="Champion and challenger",
        section="scores",
        options=Options,
        answer=partial(compare_contenders, review=review),  # a contender may be a pinned option
        words=present_swaps,
    )
    parts = _answers(analysis, "scores", challenger)
    return [Section("Behind the scores", parts)] if parts else []


def _answers(analysis: Analysis, section: ReportSection, *more: Question[Any]) -> Parts:
    """Answer each registered question that belongs in a section and applies to this data."""
    parts: Parts = []
    for question in (
        candidate for candidate in (*questions(), *more) if candidate.section == section
    ):
        try:
            answer = question.parts(analysis) if question.applies(analysis) else []
        except CutoffNeededError:
            answer = ["This is left out, since the lender's cutoff was not given."]
        except InputError as error:
            answer = [f"This is left out. {error}"]
        has_heading = answer and isinstance(answer[0], Text) and answer[0].style == "heading"
        parts += (
            [Text(question.title, "heading"), *answer] if answer and not has_heading else answer
        )
    return parts


def _options(analysis: Analysis, review: Review, options: ReviewedOptions) -> list[Section]:
    """Return the sections on the options compared, the scorecard, and ranking and calibration.

    The last two describe the recommended option, or else the first.
    """
    disclosure = report_disclosure(analysis, review)
    if options.frontier:
        frontier = disclosed_frontier(disclosure, options.frontier)
        options = replace(options, frontier=frontier)
    caution = _INTERPOLATED_FRONTIER if disclosure.is_needed else ""
    sections = [Section("The options", [_scope(analysis), *present_options(options, caution)])]
    if options.frontier:
        fixes = disclosed_fixes(disclosure, compare_fixes(analysis))
        heading = Text("For comparison, each method's best", "heading")
        sections[0].parts.extend(
            [heading, cheapest_fix(fixes), *present_fixes(fixes), *fixes_warnings(fixes)]
        )
    featured = options.recommended or 0
    if (
        shown := options.evaluations[featured]
    ).option.model.kind == "scorecard" and shown.study.score_source.trains_a_model:
        whose = f"This is the scorecard behind {options.table['name'][featured]}."
        sections.append(Section("The scorecard", [whose, *present_formula(write_out(shown))]))
    if analysis.study.dataset.has_both_outcomes:
        calibration = disclosed_calibration(disclosure, options.evaluations[featured])
        whose = f"These are the scores behind {options.table['name'][featured]}."
        roc, caution = roc_chart(calibration), _INTERPOLATED_ROC if disclosure.is_needed else ""
        parts: Parts = [whose, replace(roc, caption=joined(roc.caption, caution))]
        parts += present_calibration(calibration)
        if is_interpolated(disclosure, calibration.evaluation):
            parts.append(aside(_INTERPOLATED_PRECISION))
        sections.append(Section("Ranking and calibration", parts))
    return sections


def _search(analysis: Analysis, search: Alternatives) -> Section:
    parts = [_scope(analysis), *present_alternatives(search)]
    return Section("A less discriminatory alternative", parts)


def _scope(analysis: Analysis) -> Text:
    """Say so if the overall figures leave out a handful of applicants."""
    is_whole = handful(analysis.study.cohort, analysis.fewest_shown) is None
    return aside("" if is_whole else _WITHOUT_A_HANDFUL)


def _method(analysis: Analysis, options: ReviewedOptions | None, obstacles: list[str]) -> Section:
    """Return the closing section: terms, methods, limits, the law and the data's provenance."""
    scenario, origin = analysis.scenario, analysis.table.origin
    parts: Parts = [
        _TERMS,
        _OF_ESTIMATES if analysis.study.cohort.is_estimated else _INTERVALS,
        *obstacles,
    ]
    if options and (scenario.split.test_size != 0 or scenario.split.test_from):
        drawn = f", which are drawn with seed {scenario.split.seed}" * (
            not scenario.split.test_from
        )
        parts.append(
            "Models and thresholds never see the rows that judge them"
            f"{drawn}. {wording.judged_on(analysis.study)} The "
            "findings need no such split."
        )
    if options and not scenario.roles.score:
        parts.append(
            "The models here are trained on this file to illustrate trade-offs. "
            "They are not the lender's own."
        )
    provenance = {
        "Made with": f"Fair Lending Lab {__version__}",
        "Data": origin.name,
        "SHA-256 of the data": origin.digest(),
    }
    frame = pd.DataFrame({"what": list(provenance), "value": list(provenance.values())})
    parts += [
        _LIMITS,
        *law.SUMMARY,
        Display("Provenance", frame, [Field("what", "To reproduce"), Field("value", "Value")]),
    ]
    return Section("Method and limits", parts)
