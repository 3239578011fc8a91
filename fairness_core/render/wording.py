"""Words and number formats that the pages, the command line and the report have in common."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fairness_core.base.bidi import closed_left_to_right
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import chance_gap
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.confusion import UNFAVORABLE, UNKNOWN
from fairness_core.measure.counts import Rule, Steps
from fairness_core.render.score_words import score_words
from fairness_core.scenario import (
    Criterion,
    CutoffRule,
    Disparity,
    Metric,
    Model,
    ModelKind,
    OutcomeKind,
    Payoffs,
    Roles,
    Scenario,
    Subject,
)

ALL_GROUPS = "Everyone"  # the row of a table that totals the groups
UNDEFINED = "undefined"


class Term(NamedTuple):
    name: str
    meaning: str


class Gap(NamedTuple):
    name: str
    meaning: str
    plainly: str  # completes "the gap in ..."


CRITERIA: dict[Criterion, Gap] = {
    "demographic-parity": Gap("Approval gap (demographic parity)", "approval gap", "approvals"),
    "equal-opportunity": Gap("TPR gap (equal opportunity)", "TPR gap", "wrong denials"),
    "equalized-odds": Gap(
        "TPR and FPR gaps (equalized odds)",
        "larger of the TPR and FPR gaps",
        "both kinds of mistake",
    ),
}


QUESTIONS = {
    "parity": Term("Demographic parity", "Are the groups approved at the same rate?"),
    "odds": Term("Equalized odds", "Are TPR and FPR the same in each group?"),
    "calibration": Term("Calibration of scores", "Is a score the true chance, in every group?"),
    "precision": Term("Equal precision of decisions", "Do the approved do equally well?"),
}


MODEL_NAMES: dict[ModelKind, str] = {
    "logistic": "Logistic regression",
    "scorecard": "Scorecard",
    "boosted": "Boosted trees",
}

DISPARITIES: dict[Disparity, str] = {"gap": "The gap", "di": "Approval ratio (DI)"}

# Each meaning completes "The baseline and every fix ...".
CUTOFF_RULES: dict[CutoffRule, Term] = {
    "same-approvals": Term(
        "The same share approved", "approve the same share of applicants, as nearly as ties allow"
    ),
    "most-accurate": Term("The most accurate cutoff", "get their own most accurate cutoff"),
    "most-profitable": Term("The most profitable cutoff", "get their own most profitable cutoff"),
    "half": Term(
        "A fixed 0.5", "cut at 0.5, except thresholds by group, so they lend different amounts"
    ),
}

GLOSSARY = {
    "Record, baseline and what-if": "The record is what the file says happened. The baseline is "
    "the lender's score at its cutoff, or else a stand-in model trained here. Anything that you "
    "drag or adopt is a what-if, and never changes the other two.",
    "Score and threshold": "A score ranks applicants; a model's is the chance of the favorable "
    "outcome. Whoever reaches the threshold is approved.",
    "Fairness penalty (lambda)": "How much the model is made to care about the gap while it is "
    "trained. At 0 it cares only about predicting well.",
    "Like for like": "One rule sets the cutoff of every fix. By default each approves the "
    "baseline's share of applicants, so that lending more or less is not mistaken for the price of "
    "fairness.",
    "Infers the group": "A fix that never sees the group can still work by guessing it. This AUC "
    "is how well its change in an applicant's score tells the group: 0.5 not at all, 1 perfectly.",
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

_PAST_DECISION_CAUTION = (
    "The outcome is a past decision, so accuracy, TPR and FPR measure agreement with the lender, "
    "not creditworthiness. There is no profit, since that needs repayment."
)
_BOOKED_CAUTION = (
    "Every row in use has an outcome, as only loans that were made do. There is then nobody to "
    "swap in, so the frontier is of tightening among past borrowers, and not of applicants."
)
TRIVIAL_CAUTION = "Nearly everyone gets the same decision, so any parity is trivial."


def number(value: float, spec: str = ".3f") -> str:
    """Format a number, with no sign on a zero and with "undefined" for NaN.

    >>> number(-0.00001), number(0.5, ".1%"), number(float("nan"))
    ('0.000', '50.0%', 'undefined')
    """
    if value is None or math.isnan(value):
        return UNDEFINED
    unsigned = format(value, f"z{spec.removeprefix('+')}")
    is_gain = spec.startswith("+") and value > 0 and unsigned.strip("0.,%")
    return f"+{unsigned}" if is_gain else unsigned


def points(gap: float, unit: str = "points") -> str:
    """Format a difference between two shares in percentage points.

    >>> points(0.129)
    '12.9 points'
    """
    return UNDEFINED if math.isnan(gap) else f"{number(100 * gap, '.1f')} {unit}"


def p_value(value: float) -> str:
    return "< 1e-300" if value < 1e-300 else number(value, ".2g" if value < 0.001 else ".3f")


def words_for(roles: Roles) -> OutcomeWords:
    """Return the words that suit the kind of outcome, such as repayment or a past decision."""
    return OUTCOME_WORDS[roles.target.kind if roles.target else "other"]


def outcome_caution(study: Study) -> str:
    """Say what accuracy, TPR, FPR and profit mean here, if it is not what they usually do."""
    if study.roles.target and study.roles.target.kind == "decision":
        return _PAST_DECISION_CAUTION
    by_group = study.dataset.whole().sizes
    sizes, decisions = by_group.sum(axis=0), study.cohort.decision
    if not sizes[UNKNOWN]:
        has_denials = decisions is not None and (decisions == UNFAVORABLE).any()
        is_booked = study.roles.has_repayment and not has_denials
        return _BOOKED_CAUTION if is_booked and not study.table.origin.is_built_in else ""
    if (is_large := by_group.sum(axis=1) >= FEWEST_IN_A_BAND).any():  # so it gives no one away
        sizes = by_group[is_large].sum(axis=0)
    share = sizes[UNKNOWN] / sizes.sum()
    missing = f"{share:.0%} of applicants" if share >= 0.01 else "Under 1% of applicants"
    if not study.assumed:
        return f"{missing} have no outcome, so accuracy, TPR and FPR leave them out." * bool(
            share < 1
        )
    denied = (
        f", and for the denied its odds are multiplied by {study.settings.denied_risk:g}. That "
        "denied risk is an assumption, which no file can test"
    )
    return (
        f"{missing} have no outcome. Accuracy, TPR, FPR, AUC and profit still cover everyone: a "
        "model of the loans on record gives each of them a chance of default"
        f"{denied * bool(study.denied_risks)}."
    )


def profit_basis(payoffs: Payoffs | None, roles: Roles) -> str:
    """State the payoffs behind a profit, or return "" if none is shown."""
    if payoffs is None or not roles.has_repayment:
        return ""
    return (
        f"Profit assumes a gain of {payoffs.gain:,.10g} or a loss of {payoffs.loss:,.10g} on each "
        f"{'unit lent' if roles.amount else 'loan'}."
    )


def joined(*sentences: str) -> str:
    """Join sentences with spaces, skipping empty ones."""
    return " ".join(filter(None, sentences))


def decision(chance: float) -> str:
    """Put a chance of approval into words, such as "denied" for 0."""
    return {0.0: "denied", 1.0: "approved"}.get(chance, f"approved with a chance of {chance:.0%}")


def model_changes(model: Model) -> list[str]:
    """List how a model differs from plain logistic regression on every feature."""
    return those_that_apply(
        {
            MODEL_NAMES[model.kind].lower(): model.kind != "logistic",
            "reweighed": model.reweigh,
            f"without the {model.proxies_dropped} strongest proxies": model.proxies_dropped > 1,
            "without the strongest proxy": model.proxies_dropped == 1,
            f"without {', '.join(model.dropped)}": model.dropped,
        }
    )


def those_that_apply(conditions: Mapping[str, object]) -> list[str]:
    """Return the phrases whose conditions are true."""
    return [words for words, applies in conditions.items() if applies]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def judged_on(study: Study) -> str:
    """Say which rows an option's numbers describe."""
    applicants = study.judged().sizes.sum()
    if (later := study.settings.split.test_from) and not study.on_training:
        return f"Judged on the {applicants:,.0f} applicants with {later.column} from {later.since}."
    if study.settings.split.test_size == 0 and not later:
        return f"Fitted and judged on all {applicants:,.0f} applicants."
    if study.on_training:
        return f"Showing the {applicants:,.0f} training applicants."
    if study.is_cross_validated:
        score = study.roles.score
        return joined(
            f"Expected on new applicants, from judging each fifth of these {applicants:,.0f} by a "
            "fit to the rest.",
            f"Who is approved by thresholds on {score.column} itself is a plain count."
            if score
            else "",
        )
    return f"Judged on {applicants:,.0f} held-out applicants."


def like_for_like(study: Study) -> str:
    """Say which rule sets the cutoff of the baseline and of every fix."""
    return f"The baseline and every fix {CUTOFF_RULES[study.cutoff_rule].meaning}."


def penalty_model(start: Evaluation) -> str:
    """Say which kind of model a frontier's penalty is on, or nothing if it takes no penalty."""
    model = MODEL_NAMES[start.option.model.kind].lower()
    use = score_words(start.study.roles).penalty_use
    return f"The penalty here {use} {model}." if start.takes_penalty else ""


def metric_name(metric: Metric | None, roles: Roles) -> str:
    return {"auc": "AUC", "profit": "Profit"}.get(metric or "", words_for(roles).accuracy)


def judged_with_chance(evaluation: Evaluation) -> str:
    """Say which rows the numbers describe, and how wide a gap chance alone could give on them."""
    gap, name = chance_gap(evaluation), CRITERIA[evaluation.criterion].meaning
    chance = (
        "" if math.isnan(gap) else f"Chance alone can make the {name} as wide as {points(gap)}."
    )
    return joined(judged_on(evaluation.study), chance)


def baseline_name(roles: Roles) -> str:
    return score_words(roles).baseline


def no_fix_name(study: Study) -> str:
    """Name what fixes are measured against. A cutoff rule can make it differ from the lender's."""
    if not (study.roles.score and study.retunes_the_lender):
        return baseline_name(study.roles)
    rule = study.cutoff_rule.replace("-", " ")
    return f"{study.roles.score.column} at its {rule} cutoff, not the lender's"


def subject_name(subject: Subject, roles: Roles) -> str:
    """Return a short label that says whether something is the record, the baseline or an option."""
    return {
        "decisions": "Record: decisions",
        "outcomes": "Record: decisions" if roles.outcome_is_the_decision else "Record: outcomes",
        "baseline": f"Baseline: {score_words(roles).source}",
        "option": "What-if: the current option",
    }[subject]


def people(title: str) -> str:
    """Return a phrase for the applicants in the group with this title.

    >>> [people(one) for one in ("Black (estimated)", "group A", "age under 26")]
    ['Black applicants (estimated)', 'applicants in group A', 'applicants with age under 26']
    """
    if name := re.fullmatch(r"([A-Z][a-z][^=×\d]*?)( \(estimated\))?", title):
        return f"{name[1]} applicants{name[2] or ''}"
    is_a_condition = re.search(r" = |under | and over|^(sex|gender|age) ", title)
    return f"applicants {'with' if is_a_condition and '×' not in title else 'in'} {title}"


def plain_name(column: str) -> str:
    """Return a column's name as a person would say it.

    >>> [plain_name(one) for one in ("derived_race", "applicant_race-1", "debtToIncome", "x1")]
    ['race', 'race', 'debt to income', 'x1']
    """
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_-]+", " ", column).split()
    said = re.sub(r"^(derived|applicant) | (1|name|000s)$", "", " ".join(words))
    lowered = " ".join(word if word.isupper() else word.lower() for word in said.split())
    return closed_left_to_right(lowered or column)


def in_series(names: list[str]) -> str:
    """Join names as a list in a sentence, with semicolons if any name has a comma.

    >>> in_series(["A", "B", "C"])
    'A, B and C'
    >>> in_series(["White, not Hispanic", "Asian"])
    'White, not Hispanic; and Asian'
    """
    between, last = ("; ", "; and ") if any(", " in name for name in names) else (", ", " and ")
    return last.join(filter(None, [between.join(names[:-1]), *names[-1:]]))


def steps_in_words(steps: Steps, exact: bool = False) -> str:
    """Describe one group's threshold, or its several thresholds and the chance of each.

    >>> steps_in_words(((0.5, 0.25), (float("inf"), 0.75)))
    '0.5 for 25% of applicants, nobody for 75%'
    """
    names = [_threshold_in_words(threshold, exact) for threshold, _ in steps]
    if len(steps) == 1:
        return names[0]
    parts = [f"{name} for {chance:.0%}" for name, (_, chance) in zip(names, steps, strict=True)]
    return ", ".join([f"{parts[0]} of applicants", *parts[1:]])


def _threshold_in_words(threshold: float, exact: bool) -> str:
    if np.isinf(threshold):
        return "nobody"
    return format(threshold, ".12g" if exact else ".4g" if abs(threshold) < 1 else ".6g")


def rule_in_words(rule: Rule, groups: Sequence[str], exact: bool = False) -> str:
    """Describe each group's thresholds, or say them once if every group has the same."""
    if len(set(rule)) == 1:
        return f"{steps_in_words(rule[0], exact)} for everyone"
    pairs = zip(groups, rule, strict=True)
    return "; ".join(f"{group}: {steps_in_words(steps, exact)}" for group, steps in pairs)


def option_changes(evaluation: Evaluation) -> list[str]:
    """List the changes to the model, and the penalty, that are in force in an option."""
    model = evaluation.option.model
    changes = model_changes(model) if evaluation.study.score_source.trains_a_model else []
    if evaluation.penalty and (score := evaluation.study.roles.score):
        changes.append(f"with {score.column} corrected by {MODEL_NAMES[model.kind].lower()}")
    if evaluation.penalty:
        gap = CRITERIA[evaluation.criterion].meaning
        changes.append(f"a penalty of {evaluation.penalty:g} on the {gap}")
    if evaluation.uses_features and (model.rising or model.falling):
        changes.append("features held to one direction")
    return changes


def option_settings(evaluation: Evaluation) -> str:
    rule = rule_in_words(evaluation.rule(), evaluation.study.cohort.titles)
    return "; ".join([*option_changes(evaluation), f"approves at {rule}"])


def departures(scenario: Scenario) -> str:
    """Say how the current option differs from the baseline, from its settings alone."""
    option, baseline = scenario.option, scenario.baseline_option
    kind = option.model.kind
    of_the_model = {
        MODEL_NAMES[kind].lower(): kind != baseline.model.kind or scenario.roles.score,
        f"ridge {option.model.ridge:g}": option.model.ridge != baseline.model.ridge,
        "other features": option.features != baseline.features,
        "other directions": _directions(option.model) != _directions(baseline.model),
    }
    changes = [*model_changes(option.model.but(kind="logistic")), *those_that_apply(of_the_model)]
    thresholds = ["other thresholds"] if option.policy != baseline.policy else []
    penalty = [f"lambda {option.penalty:g}"] if option.penalty else []
    is_trained = penalty or not scenario.roles.score
    return ", ".join([*(changes if is_trained else []), *penalty, *thresholds])


def _directions(model: Model) -> tuple[set[str], set[str]]:
    return set(model.rising), set(model.falling)


def whose_option(current: Evaluation, baseline: Evaluation) -> str:
    """Say whether the results shown are the baseline's or a what-if's, and describe it."""
    if current == baseline:
        return f"This is the baseline: {no_fix_name(current.study)}."
    return f"This is the current what-if: {option_settings(current)}."
