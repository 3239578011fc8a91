"""Words and number formats that the pages, the command line and the report have in common."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from fairness_core.data.structure import SEPARATORS
from fairness_core.data.table import Table
from fairness_core.scenario import Criterion, Model, OutcomeKind, Preset, Scenario

UNDEFINED = "undefined"


class Term(NamedTuple):
    name: str
    meaning: str


CRITERIA: dict[Criterion, Term] = {
    "demographic-parity": Term("Approval gap (demographic parity)", "approval gap"),
    "equal-opportunity": Term("TPR gap (equal opportunity)", "TPR gap"),
    "equalized-odds": Term("TPR and FPR gaps (equalized odds)", "larger of the TPR and FPR gaps"),
}

THRESHOLD_PRESETS: dict[Preset, Term] = {
    "start": Term(
        "Starting threshold",
        "Each applicant has a score, and one threshold decides who is approved.",
    ),
    "half": Term("0.5", "Approve whoever is more likely than not to have the favorable outcome."),
    "accurate": Term("Most accurate", "Each group's most accurate threshold, whatever the gap."),
    "equal-rates": Term(
        "Equal approval rates", "Every group gets the overall approval rate on the training rows."
    ),
    "equal-opportunity": Term(
        "Equal opportunity",
        "The most accurate with a TPR gap of at most 1 point on the training rows.",
    ),
    "custom": Term("Custom", "Thresholds that you set."),
}


GLOSSARY = {
    "Score and threshold": "A score ranks applicants; a model's is the chance of the favorable "
    "outcome. Whoever reaches the threshold is approved.",
    "Fairness penalty (lambda)": "How much the model is made to care about the gap while it is "
    "trained. At 0 it cares only about predicting well.",
    "Approval ratio (DI, disparate impact)": "A group's approval rate divided by the reference "
    "group's. SPD, the statistical parity difference, subtracts them instead.",
    "Flagged": "DI is outside the screening band. It is a reason to look further, not a verdict.",
    "TPR and FPR": "The true and false positive rates: the share approved among those with the "
    "favorable outcome, and among those without it.",
    "Gap": "The highest group's rate minus the lowest's, in percentage points.",
    "Base rate and precision": "The share with the favorable outcome among all applicants, and "
    "among those approved.",
    "ROC curve and AUC": "TPR against FPR at every threshold, and the area under that. An AUC of "
    "0.5 is a coin toss, and 1 is a perfect ranking.",
    "Training and held-out rows": "Models and thresholds are chosen on some rows and judged on "
    "the others, so a gap that is closed in training can reopen a little.",
}


class OutcomeWords(NamedTuple):
    label: str
    favorable: str  # completes "among ..."
    unfavorable: str
    accuracy: str


OUTCOME_WORDS: dict[OutcomeKind, OutcomeWords] = {
    "repayment": OutcomeWords("Repayment", "repaid loans", "defaults", "Accuracy"),
    "decision": OutcomeWords(
        "A past decision", "past approvals", "past denials", "Agreement with lender"
    ),
    "other": OutcomeWords("Something else", "favorable outcomes", "other outcomes", "Accuracy"),
}

PAST_DECISION_CAUTION = (
    "The outcome is a past decision, so accuracy, TPR and FPR measure agreement with the lender, "
    "not creditworthiness, and profit treats the lender's denials as defaults."
)
PER_GROUP_CAUTION = (
    "Thresholds by group use the protected attribute in the decision itself, which US credit "
    "rules generally prohibit (12 CFR 1002.6(b)(1))."
)

ODDS_CAUTION = (
    "An odds ratio under 1 means lower odds than the reference. What remains may come from factors "
    "that the file lacks, and a factor that is itself biased hides a disparity."
)
TRIVIAL_CAUTION = "Nearly everyone gets the same decision, so any parity is trivial."

# Templates for the one sentence that says what a result means.
SENTENCES = {
    "comparison": "The approval rate is {groupRate} in 100 for {group} and "
    "{referenceRate} in 100 for {reference}{finding}{among}.",
    "flagged": ", a ratio outside the screening band of {low} to {high}",
    "not flagged": ", a ratio inside the screening band of {low} to {high}",
    "undefined": "",
    "among": "; among {favorable}, the gap is {tprGap} points",
    "approvesAll": "Nearly everyone is approved, so any parity here is trivial.",
    "deniesAll": "Nearly everyone is denied, so any parity here is trivial.",
    "noComparison": "There is nothing to compare: the reference and one other group each need "
    "enough rows.",
}


def number(value: float, spec: str = ".3f") -> str:
    """
    >>> number(-0.00001), number(0.5, ".1%"), number(float("nan"))
    ('0.000', '50.0%', 'undefined')
    """
    if value is None or math.isnan(value):
        return UNDEFINED
    unsigned = format(value, f"z{spec.removeprefix('+')}")
    is_gain = spec.startswith("+") and value > 0 and unsigned.strip("0.,%")
    return f"+{unsigned}" if is_gain else unsigned


def points(gap: float, unit: str = "points") -> str:
    """
    >>> points(0.129)
    '12.9 points'
    """
    return UNDEFINED if math.isnan(gap) else f"{number(100 * gap, '.1f')} {unit}"


def p_value(value: float) -> str:
    return "< 1e-300" if value < 1e-300 else number(value, ".2g" if value < 0.001 else ".3f")


def how_it_was_read(table: Table) -> str:
    origin, reading = table.origin, table.origin.reading
    facts = list(origin.formats)
    if len(origin.sheets) > 1:
        facts.append(f"sheet {reading.sheet}")
    if reading.separator and "Excel" not in origin.formats:
        separator = SEPARATORS.get(reading.separator, reading.separator)
        facts += [f"{reading.encoding} text", f"separated by {separator}"]
    if reading.header_row is not None:
        facts.append(f"header on row {reading.header_row}" if reading.header_row else "no header")
    if reading.decimal == ",":
        facts.append("decimal commas")
    facts.append(f"{len(table.names):,} columns")
    if table.layout:
        facts.append(f"layout: {table.layout.title}")
    return ", ".join(facts)


def words_for(scenario: Scenario) -> OutcomeWords:
    return OUTCOME_WORDS[scenario.roles.outcome.kind if scenario.roles.outcome else "other"]


def decision(chance: float) -> str:
    return {0.0: "denied", 1.0: "approved"}.get(chance, f"approved with a chance of {chance:.0%}")


def model_changes(model: Model) -> list[str]:
    """How a model differs from plain logistic regression on every feature."""
    return those_that_apply(
        {
            "boosted trees": model.kind == "boosted",
            "reweighed": model.reweigh,
            f"without {', '.join(model.dropped)}": model.dropped,
        }
    )


def those_that_apply(conditions: Mapping[str, object]) -> list[str]:
    return [words for words, applies in conditions.items() if applies]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def fit_remark(flat: bool, converged: bool) -> str:
    if flat:
        return "At this lambda the model is a constant: every applicant gets the same score."
    if not converged:
        return "The fit did not converge. The features may separate the outcomes: raise the ridge."
    return ""


def judged_on(scenario: Scenario, applicants: float, chance_gap: float) -> str:
    """Which rows the numbers describe, and how large a gap chance alone would give on them."""
    if scenario.split.test_size == 0:
        rows = f"Fitted and judged on all {applicants:,.0f} applicants."
    elif scenario.show_training:
        rows = f"Showing the {applicants:,.0f} training applicants."
    else:
        rows = f"Judged on {applicants:,.0f} held-out applicants."
    if math.isnan(chance_gap):
        return rows
    gap = CRITERIA[scenario.model.criterion].meaning
    return f"{rows} Chance alone can make the {gap} as wide as {points(chance_gap)}."


def in_series(names: list[str]) -> str:
    """
    >>> in_series(["A", "B", "C"])
    'A, B and C'
    >>> in_series(["White, not Hispanic", "Asian"])
    'White, not Hispanic; and Asian'
    """
    between, last = ("; ", "; and ") if any(", " in name for name in names) else (", ", " and ")
    return last.join(filter(None, [between.join(names[:-1]), *names[-1:]]))
