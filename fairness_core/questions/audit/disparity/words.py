"""An audit's findings, its chart and its group table."""

from functools import partial

from fairness_core.inspection.vocabulary import ProtectedClass
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.questions import law
from fairness_core.questions.audit.disparity.charts import forest_figure
from fairness_core.questions.audit.disparity.findings import (
    audit_findings,
    reference_findings,
    what_is_audited,
)
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.questions.audit.estimates.words import present_estimates
from fairness_core.questions.audit.group_words import group_words
from fairness_core.render import wording
from fairness_core.render.display import P_VALUE, Display, Field
from fairness_core.render.fields import FINDING, GROUP, SIZE
from fairness_core.render.parts import Chart, Folded, Parts, Text, aside, lines
from fairness_core.render.wording import joined

_DI = Field("di", "DI", ".4f", ".3f", help="Disparate impact: this rate divided by the reference's")
_SPD = Field(
    "spd", "SPD", "+.4f", "+.3f", help="Statistical parity difference: minus the reference's"
)

_READING_THE_CHART = (
    "Each mark is a group's rate against the reference's, and its bar is the range that the data "
    "supports. The shading is the screening band. Hollow marks have too few rows to judge, and a "
    f"group of under {FEWEST_IN_A_BAND} has no mark."
)
_LONGEST_NOTICE = 260  # characters; more is folded away


def groups_display(audit: Audit, title: str = "Groups", *, titled: bool = True) -> Display:
    """Lay out the group table: each group's size, rate, DI, SPD, finding and p-values.

    With `titled` off, groups have their plain names and the rate has no interval.
    """
    frame = audit.table().assign(group=audit.cohort.titles if titled else audit.cohort.groups)
    test = group_words(audit).test
    fields = [
        GROUP,
        SIZE,
        Field("approved", "Approved" if audit.is_of_approvals else "Favorable", ",.0f"),
        Field("rate", "Rate", ".1%", interval=".1%" if titled else ""),
        _DI,
        FINDING,
        _SPD,
        Field(
            "denial_ratio",
            "Denial ratio",
            ".2f",
            help="How many times as often this group is denied",
        ),
        Field("shortfall", "Shortfall", ",.1f", help="How many more at the reference's rate"),
        Field("p_value", "p", P_VALUE, blank="", help=f"{test}, two-sided"),
        Field("p_holm", "Holm p", P_VALUE, blank="", help="Adjusted for the number of groups"),
    ]
    if audit.subject != "outcomes" and audit.result().known.any():
        fields += [
            Field("known", "With outcome", ",.0f", help="Those whose outcome is on record"),
            Field("tpr", "TPR", ".1%", help="Approved, among favorable outcomes"),
            Field("fpr", "FPR", ".1%", help="Approved, among unfavorable outcomes"),
        ]
    known = audit.cohort.grouping.if_estimable((audit.result().on_record or audit.result()).known)
    return Display(title, frame.assign(known=known), fields)


def error_rates_caution(audit: Audit) -> str:
    if audit.evaluation and audit.result().on_record:
        return wording.outcome_caution(audit.evaluation.study)
    caution = "TPR and FPR are undefined, because only approved loans have outcomes."
    return caution if audit.has_outcomes_of_the_approved_only else ""


def forest_chart(audit: Audit) -> Chart:
    alt = "Each group's DI and SPD, with 95% intervals"
    return Chart(partial(forest_figure, audit), alt, _READING_THE_CHART)


def present_findings(audit: Audit) -> Parts:
    headline, *details = audit_findings(audit)
    return [Text(headline, "lead"), joined(*details), aside(what_is_audited(audit))]


def present_reference(audit: Audit) -> Parts:
    """Warn of the flags that depend on the choice of reference group, if any do."""
    if not (changes := reference_findings(audit)):
        return []
    if len(joined(*changes)) <= _LONGEST_NOTICE:
        return [Text(joined("The reference matters here.", *changes), "warning")]
    return [Folded("The reference matters here: another choice would change a flag", [*changes])]


def present_groups(audit: Audit, classes: list[ProtectedClass]) -> Parts:
    """Present the group table, with notes on how to read it and on the laws covering `classes`."""
    band, reference = audit.screening, audit.cohort.titles[audit.cohort.reference]
    return [
        groups_display(audit),
        aside(
            error_rates_caution(audit),
            f"Each group is compared with {reference}, with 95% intervals under each figure. A "
            f"group is flagged when its DI is outside {band.low:g} to {band.high:g}, and is not "
            f"judged {group_words(audit).unjudged_if}. Four-fifths is a screening convention "
            "borrowed from employment law. The finding is about size, and p is about chance.",
            *law.laws_covering(classes),
            law.AS_OF if classes else "",
        ),
        *present_estimates(audit),
    ]


def present_audits(findings: Audit, beside: Audit | None) -> Parts:
    """Present the findings and any audit beside them, for a reader with no page around them."""
    parts: Parts = []
    for audit in filter(None, [findings, beside]):
        parts += [
            what_is_audited(audit),
            groups_display(audit, titled=False),
            forest_chart(audit),
            lines(*audit_findings(audit), *reference_findings(audit), error_rates_caution(audit)),
            *present_estimates(audit, explained=audit is findings),
        ]
    band = findings.screening
    legend = (
        f"Flagged: DI outside {band.low:g} to {band.high:g}, a screening convention and not a "
        f"verdict. A group is not judged {group_words(findings).unjudged_if}."
    )
    return [*parts, legend]
