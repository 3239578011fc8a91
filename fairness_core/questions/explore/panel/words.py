"""What the live panel says. Its script fills in the names in braces."""

from typing import Any

from fairness_core.base.errors import listed
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.questions import law
from fairness_core.questions.audit.disparity.findings import finding_in_brief
from fairness_core.questions.audit.disparity.result import audit_for_findings
from fairness_core.questions.data.composition.result import Composition
from fairness_core.questions.explore.panel.result import PathPoint
from fairness_core.render import wording
from fairness_core.render.swap_words import risks_in_words
from fairness_core.render.wording import Term, joined
from fairness_core.scenario import OutcomeKind, Preset

_PRESETS: dict[Preset, Term] = {
    "start": Term(
        "Starting threshold",
        "Each applicant has a score, and one threshold decides who is approved.",
    ),
    "half": Term(
        "Threshold of 0.5",
        "Approve at 0.5: whoever is more likely than not to have the favorable outcome.",
    ),
    "accurate": Term(
        "Best for each group", "Each group gets its own best threshold, whatever the gap."
    ),
    "equal-rates": Term(
        "Equal approval rates", "Each group gets a threshold that approves the same share of it."
    ),
    "equal-opportunity": Term(
        "Equal opportunity",
        "Those with the favorable outcome get the same chance of approval in every group.",
    ),
}
_SENTENCES = {
    "baseline": "Baseline:",
    "option": "What-if:",
    "about": "about {figure}",
    "exact": "These figures are exact. Where a position is interpolated, they are marked ≈.",
    "approximate": "≈ Approximate. These figures are interpolated, to keep each applicant private.",
    "comparison": (
        "{lowestRate} in 100 {lowest} are approved, against {highestRate} in 100 {highest}."
    ),
    "approval": "{count} approval for {title}",
    "approvals": "{count} approvals for {title}",
    "otherShare": "It approves {now} in 100 overall against {before}, so it is not like for like.",
    "approvesAll": "nearly everyone is approved, so any parity here is trivial.",
    "deniesAll": "nearly everyone is denied, so any parity here is trivial.",
    "noComparison": (
        "there is nothing to compare. The reference and one other group each need enough rows."
    ),
    "crowd": "Each mark is 1 in {marks} of its group.",
}
_WRONG = {
    "mistakes": ["wrongly approved", "wrongly denied"],
    "wrong": "{count} wrong decisions out of {known}",
}
_BY_OUTCOME: dict[OutcomeKind, dict[str, Any]] = {  # lists are by outcome
    "repayment": {"lanes": ["Would default", "Would repay", "Outcome unknown"], **_WRONG},
    "other": {"lanes": ["Unfavorable", "Favorable", "Outcome unknown"], **_WRONG},
    "decision": {  # the lender's decision is no proof of who would repay
        "lanes": ["Lender denied", "Lender approved", "No decision"],
        "mistakes": ["approved here", "denied here"],
        "wrong": "{count} decisions unlike the lender's, out of {known}",
    },
}
_WITH_ASSUMED_OUTCOMES = {
    "accuracy": "Accuracy (assumed)",
    "lanes": ["Defaulted", "Repaid", "No outcome"],
    "wrong": "{count} wrong decisions out of {known}, as assumed",
}
_ONE_THRESHOLD = (
    "One threshold applies to everyone: thresholds by group need each applicant's actual group. "
    "Counts by group are estimates."
)


def panel_words(start: Evaluation, groups_left_out: int) -> dict[str, Any]:
    """Return the panel's labels and sentence templates, worded for this study."""
    small = "1 small group" if groups_left_out == 1 else f"{groups_left_out} small groups"
    roles, gap = start.study.roles, wording.CRITERIA[start.criterion].plainly
    return {
        **wording.words_for(roles)._asdict(),
        **_SENTENCES,
        **_BY_OUTCOME[roles.target.kind if roles.target else "other"],
        **(_WITH_ASSUMED_OUTCOMES if start.study.assumed else {}),
        "noProfit": "choose Chart: Profit" if roles.has_repayment else "needs repayment",
        "frontier": joined(
            "Expected on new applicants." * start.study.is_cross_validated,
            f"Bands: {risks_in_words(start.study)}." if start.study.denied_risks else "",
        ),
        "against": f"Against {_compared_with(start.study)}, that is {{changes}}.",
        "outlook": f"The fairness penalty can narrow the gap in {gap} from {{before}} points to "
        "{after}{price}. Drag it and see.",
        "caution": _ONE_THRESHOLD if start.study.cohort.is_estimated else law.PER_GROUP_CAUTION,
        "penalty": _penalty_invitation(start),
        "leftOut": f"Leaves out {small}" if groups_left_out else "",
        "allLeaveOut": f"Overall figures leave out {small}." if groups_left_out else "",
    }


def _compared_with(study: Study) -> str:
    return wording.no_fix_name(study) if study.retunes_the_lender else "the baseline"


def preset_terms(start: Evaluation) -> dict[Preset, Term]:
    """Return the name and one-line meaning of each threshold preset."""
    return _PRESETS | {"start": _starting_threshold(start)}


def tour_steps(start: Evaluation, has_frontier: bool) -> list[dict[str, str]]:
    """Return the guided tour, with a step for each move that this data allows.

    A step has what to `ask` of the reader, and the `point` of doing it.
    """
    steps = {
        "threshold": (
            "Drag the outlined slider. It sets the score that an applicant needs.",
            "Marks cross the line as decisions change. One threshold for all mostly decides how "
            "much is lent, and trades one kind of mistake for the other.",
        ),
        "start": (
            f'Click "{_starting_threshold(start).name}", to lend as much as before.',
            "From here on the same share is approved, so any change is in who gets the loans.",
        ),
        "penalty": (
            "Drag the fairness penalty. The further right, the more the model cares about the gap.",
            "The sentence at the top counts who gains, who loses, and what that costs.",
        ),
        "byGroup": (
            'Clear "One threshold for all", and then drag one group\'s slider.',
            "That moves the gap too, but the decision now depends on the group, which US credit "
            "law generally bars.",
        ),
        "frontier": (
            "Click any point on the chart. Each is one way to decide.",
            "Further left is a smaller gap, and lower costs more. How far to go is your choice.",
        ),
    }
    lacking = {
        "penalty": not start.takes_penalty,
        "byGroup": start.study.cohort.is_estimated,
        "frontier": not has_frontier,
    }
    return [
        {"move": move, "ask": ask, "point": point}
        for move, (ask, point) in steps.items()
        if not lacking.get(move)
    ]


def _starting_threshold(start: Evaluation) -> Term:
    """Name and explain the starting preset, which is the lender's cutoff where that is used."""
    score = start.study.roles.score
    if not score or start.study.retunes_the_lender:
        return _PRESETS["start"]
    if not start.takes_penalty:
        return Term(
            "The lender's cutoff", f"The baseline: {wording.baseline_name(start.study.roles)}."
        )
    return Term(
        "As many as the lender",
        f"The lender's cutoff of {score.cutoff:.12g} at lambda 0, and otherwise the one that "
        "approves as many.",
    )


def _penalty_invitation(start: Evaluation) -> str:
    """Say what the penalty slider does here, or what it needs before it can be used."""
    if not (score := start.study.roles.score):
        return "It trains the model to close the gap. The decision never uses the group."
    if start.takes_penalty:
        return f"Drag it: {score.column} gets the smallest correction that narrows the gap."
    return f"Correcting {score.column} needs features. Choose some on the Data page."


def penalty_note(point: PathPoint) -> str:
    """Say how many decisions a lambda changes, and how far it infers the group."""
    facts = {
        f"Alone, it changes {point.changed:.1%} of decisions.": point.changed > 0,
        f"It infers the group {100 * point.group_auc:.0f} times in 100, where chance gives 50.": (
            point.group_auc > 0
        ),
    }
    return joined(*wording.those_that_apply(facts))


def fit_remark(flat: bool, converged: bool) -> str:
    """Warn of a model that is constant or did not converge. Return "" for a sound fit."""
    if flat:
        return "At this lambda the model is a constant: every applicant gets the same score."
    if not converged:
        return "The fit did not converge. The features may separate the outcomes: raise the ridge."
    return ""


def whose_numbers(study: Study) -> str:
    """Say how the panel's figures differ from the lender's, and give the finding on record.

    Return "" for made-up data, which has no lender.
    """
    if study.is_made_up:
        return ""
    on_record = finding_in_brief(audit_for_findings(study))
    if not study.roles.score:
        stand_in = "The figures below are a stand-in model's, and not the lender's."
        return joined("" if study.table.origin.no_rows else stand_in, on_record)
    judged = study.judged().sizes.sum()
    return joined(
        on_record,
        "Nothing that you move here changes that.",
        f"The figures below are for a sample of {judged:,.0f}, on which fixes are judged, so they "
        "can differ from it by chance." * bool(round(judged) < study.cohort.size),
    )


def correction_features(composition: Composition) -> str:
    """Say which features lambda uses to correct the lender's score, if there are any."""
    score = composition.study.roles.score
    if not (score and composition.features):
        return ""
    return (
        f"Lambda corrects {score.column} from {listed(composition.features, 12)}. "
        "Choose these features on the Data page."
    )
