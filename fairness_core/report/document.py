"""What a report says, in order. The HTML file and the workbook are two renderings of it."""

import pandas as pd

from fairness_core import __version__, findings, wording
from fairness_core.analysis import Analysis
from fairness_core.audit_choices import laws_covering
from fairness_core.auditing import Audit
from fairness_core.charts.audit import forest_figure
from fairness_core.charts.calibration import reliability_figure
from fairness_core.charts.options import explore_series, tradeoff_figure
from fairness_core.charts.tradeoffs import roc_figure
from fairness_core.comparison import Comparison
from fairness_core.errors import InputError
from fairness_core.measure.calibration import reliability
from fairness_core.report.closer_look import CloserLook
from fairness_core.report.options import NAME, PinnedOptions
from fairness_core.report.parts import Document, Part, Section
from fairness_core.review import Review
from fairness_core.tables.calibration import calibration_display
from fairness_core.tables.data import columns_display
from fairness_core.tables.display import Display, Field
from fairness_core.tables.options import changes_display, fixes_display
from fairness_core.tables.results import groups_display, rule_in_words
from fairness_core.work import progress

_METHOD = (
    "Disparate impact (DI) is a group's rate divided by the reference group's, and the statistical "
    "parity difference (SPD) is its rate minus the reference's. A gap is the highest group's rate "
    "minus the lowest's, in percentage points. TPR is the share approved among favorable outcomes, "
    "and FPR among unfavorable ones. Shortfall is how many more applicants would have had the "
    "result at the reference's rate.",
    "Intervals are 95%: Wilson's for a rate, Newcombe's for SPD, and the Miettinen-Nurminen score "
    "interval for DI. The p-value is Fisher's, two-sided, with Holm's adjustment for the number of "
    "groups beside it.",
)
_LIMITS = (
    "A flag is a reason to look further, and not a legal finding. The four-fifths band is a "
    "screening convention borrowed from employment law. A disparity can come from factors that "
    "this file does not hold, and the absence of a flag does not rule out discrimination."
)
_READING_THE_CHART = (
    "Each mark is a group's rate against the reference's, and its bar is the range that the data "
    "supports. The shading is the screening band. Hollow marks have too few rows to judge."
)


def build_document(analysis: Analysis, review: Review) -> Document:
    progress("Writing the report", 0.2)
    roles, review = analysis.scenario.roles, review.but(scenario=analysis.scenario)
    audit = analysis.audit_on_record()
    closer = CloserLook(analysis, audit)
    try:
        options, obstacle = PinnedOptions(analysis, review), ""
    except InputError as error:
        options, obstacle = None, str(error)
    sections = [
        _summary(analysis, review, closer, options),
        _data(analysis),
        _audit(analysis, audit),
        *closer.sections(),
    ]
    if options:
        sections += [_options(options), _scores(options)]
    sections.append(_method(analysis, obstacle))
    subtitle = (
        f"{analysis.table.origin.name}: {audit.cohort.size:,} applicants, by {roles.protected.name}"
    )
    if roles.scope:
        subtitle += f". Only rows with {roles.scope}"
    return Document(review.title, subtitle, sections, review.model_dump_json())


def _summary(
    analysis: Analysis, review: Review, closer: CloserLook, options: PinnedOptions | None
) -> Section:
    audit = closer.audit
    headline, *details = findings.audit_findings(audit)
    details = [_what_is_audited(analysis), *details, closer.after_controls()]
    if left_out := sum(audit.cohort.excluded.values()):
        share = left_out / (left_out + audit.cohort.size)
        details.append(f"In all, {left_out:,} ({share:.0%}) are left out; the next page says why.")
    parts: list[Part] = [headline, " ".join(filter(None, details))]
    parts += [*filter(None, [review.carried_over]), forest_figure(audit), _READING_THE_CHART]
    if options and options.recommended is not None:
        parts.append(f"Recommended: {review.recommended}. {review.reason}".strip())
    if options and len(options.frame) > 1:
        shown = [options.recommended] if options.recommended else range(1, len(options.frame))[:2]
        scored = "the score" if analysis.scenario.roles.score else "a model trained on this file"
        lead = f"Options were tried on {scored}, each against a baseline with no fix."
        caveat = options.base.judged_on(with_chance=True)
        parts.append(" ".join([lead, *map(options.in_words, shown), caveat]))
    return Section("Findings", [*parts, "These findings are statistical, not a legal verdict."])


def _what_is_audited(analysis: Analysis) -> str:
    roles = analysis.scenario.roles
    if roles.decision:
        return f"This compares the decisions recorded in {roles.decision.column}."
    if roles.score:
        rule = rule_in_words(analysis.rule(), analysis.cohort.titles)
        return f"This compares the approvals that {roles.score.column} gives at {rule}."
    assert roles.outcome is not None
    return f"This compares the records, counting {roles.outcome.meaning} as favorable."


def _data(analysis: Analysis) -> Section:
    cohort, table, study = analysis.cohort, analysis.table, analysis.study
    counts = {"Used": cohort.size} | {
        f"Left out: {reason}": n for reason, n in cohort.excluded.items()
    }
    rows = pd.DataFrame({"rows": list(counts), "n": list(counts.values())})
    parts: list[Part] = [
        f"{table.origin.name} was read as {wording.how_it_was_read(table)}.",
        *filter(None, [table.layout.note if table.layout else ""]),
        Display("Rows", rows, [Field("rows", "Rows"), Field("n", "Applicants", ",.0f")]),
        *study.notes(),
    ]
    if study.trains_a_model and study.feature_names:
        parts.append(f"The model's features are {wording.in_series(study.feature_names)}.")
        left_out = columns_display(analysis).frame.query("status == 'left out'")
        by_reason = left_out.groupby("reason", sort=False)["column"].agg(", ".join).reset_index()
        fields = [
            Field("reason", "Left out of the model because it"),
            Field("column", "Columns"),
        ]
        if len(by_reason):
            parts.append(Display("Columns left out", by_reason, fields))
    return Section("The data", parts)


def _audit(analysis: Analysis, audit: Audit) -> Section:
    band, reference = audit.screening, audit.cohort.titles[audit.cohort.reference]
    laws = laws_covering(analysis.table, analysis.scenario.roles.protected)
    lead = (
        f"Each group is compared with {reference}, with 95% intervals under each figure. "
        f"A group is flagged when its DI is outside {band.low:g} to {band.high:g}, and is not "
        f"judged with fewer than {band.min_group_size:,} rows."
    )
    sensitivity = " ".join(findings.reference_findings(audit)[:3])
    return Section(
        "The audit", [lead, groups_display(audit), *filter(None, [sensitivity, " ".join(laws)])]
    )


def _options(options: PinnedOptions) -> Section:
    base, titles = options.base, options.base.cohort.titles
    payoffs, unit = base.scenario.payoffs, "unit lent" if base.scenario.roles.amount else "loan"
    comparison = Comparison(base)
    parts: list[Part] = [
        f"The baseline has no fix. {base.judged_on(with_chance=True)} Profit assumes a gain of "
        f"{payoffs.gain:,g} or a loss of {payoffs.loss:,g} on each {unit}. "
        "DI and SPD are those of the group furthest from the reference.",
        options.numbers(),
        options.descriptions(),
    ]
    if len(options.frame) > 1:
        parts += [
            "Who gains or loses approvals, against the baseline:",
            changes_display(options.frame[1:], NAME, titles),
        ]
    parts += [
        "On the frontier, higher and further left is better. "
        "Hollow points approve or deny nearly everyone.",
        tradeoff_figure(base, [*explore_series(base), *options.series()]),
        f"For comparison, the best that each method does with the gap held to "
        f"{wording.points(base.scenario.target.max_gap)} in training:",
        fixes_display(base, comparison.describe(comparison.best_of_each())),
        *filter(None, [comparison.noise_warning()]),
        wording.PER_GROUP_CAUTION,
    ]
    return Section("The options", parts)


def _scores(options: PinnedOptions) -> Section:
    at = options.recommended or 0
    analysis, name = options.analyses[at], options.frame["name"][at]
    counts, titles = analysis.counts(analysis.penalty), analysis.cohort.titles
    parts: list[Part] = [
        f"These are the scores behind {name}. The nearer a ROC curve is to the top left, "
        "the better that group is ranked.",
        roc_figure(counts.at(counts.quantiles(100)[:, None]), titles, analysis.compared),
        "Where the groups' curves agree, a score means the same chance in each. A calibrated "
        "probability also lies on the diagonal.",
        reliability_figure(reliability(counts).table(titles), analysis.compared),
        calibration_display(analysis),
    ]
    return Section("Ranking and calibration", parts)


def _method(analysis: Analysis, obstacle: str) -> Section:
    scenario, origin = analysis.scenario, analysis.table.origin
    parts: list[Part] = list(_METHOD)
    if obstacle:
        parts.append(f"No options are compared. {obstacle}")
    elif scenario.split.test_size:
        parts.append(
            f"Models and thresholds are chosen on {1 - scenario.split.test_size:.0%} of the rows, "
            f"drawn within each group and outcome with seed {scenario.split.seed}, and judged on "
            "the rest. The audit uses every row."
        )
    if not (obstacle or scenario.roles.score):
        parts.append(
            "The models here are trained on this file to illustrate trade-offs. "
            "They are not the lender's own."
        )
    if scenario.roles.outcome and scenario.roles.outcome.kind == "decision":
        parts.append(wording.PAST_DECISION_CAUTION)
    provenance = {
        "Made with": f"Fair Lending Lab {__version__}",
        "Data": origin.name,
        "SHA-256 of the data": origin.digest(),
    }
    frame = pd.DataFrame({"what": list(provenance), "value": list(provenance.values())})
    parts += [
        _LIMITS,
        Display("Provenance", frame, [Field("what", "To reproduce"), Field("value", "Value")]),
    ]
    return Section("Method and limits", parts)
