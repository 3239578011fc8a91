"""A model written out: as a table to read, and as a file to take away."""

from collections.abc import Callable

from fairness_core.base.errors import listed
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.models.encoding import EACH_UNIT
from fairness_core.models.repair import Repair
from fairness_core.questions.explore.formula.result import Coefficients, Formula, Scorecard, Trees
from fairness_core.render import wording
from fairness_core.render.display import Display, Field
from fairness_core.render.parts import Parts, aside
from fairness_core.render.wording import joined
from fairness_core.scenario import Score

MOST_ROWS_SHOWN = 500
_FEATURE, _VALUE = Field("feature", "Feature"), Field("value", "Value")


def how_to_use(formula: Formula) -> str:
    """Explain how to work out an applicant's score from the formula, and what is approved."""
    evaluation = formula.evaluation
    rule, titles = evaluation.rule(), evaluation.study.cohort.titles
    if isinstance(formula, Scorecard):
        totals = tuple(
            tuple((formula.total_needed(threshold), chance) for threshold, chance in steps)
            for steps in rule
        )
        return (
            "Add up one row for each feature. The total needed for approval is "
            f"{wording.rule_in_words(totals, titles)}. A total of {formula.even_odds:,} is even "
            f"odds, and every {formula.to_double:,.0f} points double them."
        )
    if isinstance(formula, Trees):
        unit = f", times {formula.repair.unit:.10g}," if formula.repair else ""
        total = f"The sum of the {formula.count} trees{unit}"
        method = _loading(formula)
    else:
        total = "The sum of the rows that apply"
        method = (
            f'A number is multiplied by its "{EACH_UNIT}" row, unless a row for blanks, codes or '
            "far-out values names it."
            if (formula.table["value"] == EACH_UNIT).any()
            else ""
        )
    return joined(
        f"{total} {_meaning(formula.repair, evaluation.study.roles.score)}. {method}".strip(),
        _thresholds(evaluation, formula.repair),
    )


def _thresholds(evaluation: Evaluation, repair: Repair | None) -> str:
    """Give the thresholds. For a probability, give them before it is recalibrated and after."""
    rule, cohort = evaluation.rule(), evaluation.study.cohort
    stated = wording.rule_in_words(rule, cohort.titles, exact=True)
    if not (repair and repair.is_probability):
        return f"The threshold is {stated}. Round scores to 9 decimals first."
    rounding = 5e-10 * cohort.direction  # so that an applicant on the threshold still passes
    before = tuple(
        tuple((repair.before_recalibration(at - rounding), chance) for at, chance in steps)
        for steps in rule
    )
    return (
        f"The threshold is {wording.rule_in_words(before, cohort.titles, exact=True)}. To make "
        f"the result a true probability again, multiply its log-odds by {repair.slope:.10g} and "
        f"add {repair.shift:.10g}. That changes no decision, and gives the score that is shown "
        f"here, on which the threshold is {stated}."
    )


def _loading(trees: Trees) -> str:
    """Explain how to load the trees in LightGBM, and how to pass the features to them."""
    return joined(
        "LightGBM loads the file, and takes the features in the order that it names them, with "
        "their blanks and codes as they are.",
        f"Give it a pandas frame in which {listed(trees.categories, 50)} "
        f"{'has' if len(trees.categories) == 1 else 'have'} the category type, with values as the "
        "file's last line spells them."
        if trees.categories
        else "",
    )


def _meaning(repair: Repair | None, score: Score | None) -> str:
    """Finish a sentence on what the sum is: the log-odds, or a correction to the lender's score."""
    if repair is None or score is None:
        return "is the log-odds, and the score is 1 / (1 + exp(-log-odds))"
    return f"is added to {'the log-odds of ' if repair.is_probability else ''}{score.column}"


def formula_display(formula: Coefficients | Scorecard) -> Display:
    if isinstance(formula, Scorecard):
        return Display(
            "Scorecard", formula.table, [_FEATURE, _VALUE, Field("points", "Points", ",.0f")]
        )
    title = "Correction" if formula.repair else "Coefficients"
    return Display(title, formula.table, [_FEATURE, _VALUE, Field("adds", "Adds", "+.4g")])


def present_formula(formula: Formula) -> Parts:
    """Show how to use the formula, with its table if it has one that is short enough."""
    cross_fitted = (
        "This is the one rule that scores every applicant. It is trained on every row, so five "
        "models that each left some out estimate how it would do on new applicants."
    )
    note = aside(cross_fitted if formula.evaluation.study.dataset.is_cross_fitted else "")
    if isinstance(formula, Trees) or len(formula.table) > MOST_ROWS_SHOWN:
        return [how_to_use(formula), note]
    return [how_to_use(formula), note, formula_display(formula)]


def formula_file(formula: Formula) -> tuple[str, Callable[[], bytes]]:
    """Return a name for the file, and a function that makes its content."""
    if isinstance(formula, Trees):
        return "trees.txt", lambda: formula.text().encode()
    display = formula_display(formula)
    return f"{display.title.lower()}.csv", display.csv
