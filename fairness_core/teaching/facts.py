"""The numbers that a lesson's text can quote. docs/teaching.md lists them for authors."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fairness_core.base.errors import InputError
from fairness_core.data.examples import shared_builtin
from fairness_core.evaluation.evaluation import judge_all
from fairness_core.evaluation.summaries import summary_against_first
from fairness_core.questions import law
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.audit_choices import protected_classes
from fairness_core.questions.audit.disparity.findings import audit_findings
from fairness_core.questions.audit.disparity.result import Audit, audit_of_outcomes
from fairness_core.questions.audit.estimates.result import require_check
from fairness_core.questions.audit.overview.result import frequencies
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.compare.fixes.words import best_in_words, cheapest_fix
from fairness_core.questions.compare.reweighing.result import reweighing_stages
from fairness_core.questions.compare.reweighing.words import conclusion, named_stages
from fairness_core.questions.deeper.criteria.result import check_criteria
from fairness_core.questions.deeper.criteria.words import named_criteria
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.questions.deeper.stakeholders.words import named_choices, price_of_the_rule
from fairness_core.render import wording
from fairness_core.render.wording import joined
from fairness_core.scenario import File, Scenario, Simulation
from fairness_core.teaching import impossibility, textbook

Row = dict[str, Any]
BULLET, _BREAK = "• ", "\u2029"
_USUAL_NEED = "two groups with enough rows, and applicants with each outcome in both"
_LAW = {"by_group": law.PER_GROUP_CAUTION, "no_safe_fix": law.NO_SAFE_FIX, "as_of": law.AS_OF}


def on_builtin_data(scenario: Scenario) -> Analysis:
    if isinstance(scenario.source, File):
        raise InputError("A lesson cannot change which file is read.")
    return Analysis(shared_builtin(scenario.source), scenario)


def under(analysis: Analysis, scenario: Scenario) -> Analysis:
    """Return an analysis under another scenario, loading other data if the scenario names it.

    A penalty that cannot be applied is an error, so that no setting is silently ignored.
    """
    is_same_data = scenario.source == analysis.scenario.source
    analysis = Analysis(analysis.table, scenario) if is_same_data else on_builtin_data(scenario)
    if scenario.penalty:
        slider_penalties(analysis)
    return analysis


def slider_penalties(analysis: Analysis) -> list[float]:
    """Return the lambdas on the penalty's slider, or raise if no penalty can be applied."""
    if not analysis.current.takes_penalty:
        raise InputError(
            "The penalty needs features, to train a model on or to correct the score from."
        )
    return analysis.current.penalties()


class Facts:
    """One scenario's results, each worked out only if the text asks for it."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self.scenario = analysis, analysis.scenario
        self.simulated = isinstance(self.scenario.source, Simulation)

    def but(self, **changes: Any) -> "Facts":
        """Return the facts of this scenario with some settings changed."""
        return Facts(under(self._analysis, self.scenario.merged(changes)))

    def closed(self) -> "Facts":
        """Return the facts at the last lambda on the slider."""
        return self.but(penalty=slider_penalties(self._analysis)[-1])

    def result(self) -> Row:
        current = self._analysis.current
        results = judge_all([current])
        return summary_against_first(current, results, self.scenario.payoffs).iloc[0].to_dict()

    def groups(self) -> list[Row]:
        titles = self._analysis.study.cohort.titles
        return self._analysis.group_table().assign(name=titles).to_dict("records")

    def recorded(self) -> dict[str, Row]:
        """Return the audit of the recorded outcomes, as a row for each group."""
        return self._audit().table().set_index("group").to_dict("index")

    def estimates(self) -> dict[str, Row]:
        return require_check(self._analysis).groups.set_index("group").to_dict("index")

    def widest_category(self) -> Row:
        """Return the outcome's category whose share differs most between groups, and its range."""
        counts = frequencies(self._analysis)
        shares = counts.div(counts.sum(axis=1), axis=0)
        name = (shares.max() - shares.min()).idxmax()
        return {"category": name, "lowest": shares[name].min(), "highest": shares[name].max()}

    def findings(self) -> str:
        return joined(*audit_findings(self._audit()))

    def laws(self) -> str:
        classes = protected_classes(self._analysis.table, self.scenario.roles.protected)
        return joined(*law.laws_covering(classes))

    def scorecard(self) -> dict[str, Row]:
        return named_criteria(check_criteria(self._analysis.current)).to_dict("index")

    def fixes(self) -> dict[str, Row]:
        return best_in_words(compare_fixes(self._analysis)).to_dict("index")

    def cheapest_fix(self) -> str:
        return cheapest_fix(compare_fixes(self._analysis))

    def choices(self) -> dict[str, Row]:
        return named_choices(bargain(self._analysis)).set_index("name").to_dict("index")

    def price_of_the_rule(self) -> str:
        return price_of_the_rule(bargain(self._analysis))

    def reweighing(self) -> str:
        return conclusion(reweighing_stages(self._analysis))

    def stages(self, group: str) -> list[Row]:
        table = named_stages(reweighing_stages(self._analysis))
        return table[table["group"] == group].to_dict("records")

    def toy(self, meeting: str | None = None) -> dict[str, float]:
        """Return the two made-up groups' gaps, at the shift that best meets `meeting` if given."""
        toy = self.scenario.toy
        shift = impossibility.shift_that_meets(toy, meeting) if meeting else toy.shift
        return impossibility.gaps(toy.but(shift=shift)) | {"shift": shift}

    def textbook(self) -> dict[float, Row]:
        return textbook.solver_table().set_index("penalty").to_dict("index")

    def _audit(self) -> Audit:
        return audit_of_outcomes(self._analysis.study)


def _needing(value: float, what: str = _USUAL_NEED) -> float:
    """Return a figure, or raise an error that says `what` it needs if it is undefined."""
    if math.isnan(value):
        raise InputError(f"One of its figures is undefined. It needs {what}.")
    return value


def _number(value: float, spec: str = ".3f") -> str:
    return wording.number(_needing(value), spec)


_FORMATS: dict[str, Callable[[float], str]] = {
    "percent": lambda value: _number(value, ".1%"),
    "points": lambda value: wording.points(_needing(value)),
    "number": _number,
    "whole": lambda value: _number(value, ",.0f"),
}


def _moves(before: float, after: float, how: str = "percent") -> str:
    """Say in words how a figure changes, in the format that `how` names.

    >>> _moves(0.5, 0.25), _moves(0.1, 0.10001, "points")
    ('falls from 50.0% to 25.0%', 'stays at 10.0 points')
    """
    first, last = _FORMATS[how](before), _FORMATS[how](after)
    if first == last:
        return f"stays at {first}"
    return f"{'rises' if after > before else 'falls'} from {first} to {last}"


_templates = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_templates.filters |= {**_FORMATS, "needing": _needing}
_templates.globals |= {"moves": _moves, "law": _LAW}


@lru_cache(256)
def _compiled(text: str) -> Template:
    """Compile a lesson's text as a template, with its paragraphs and list items marked.

    Breaks are marked first, so that neither a tag's own line nor a user's label makes one.
    """
    text = re.sub(r"(?m)^[ \t]*[-*] ", f"{_BREAK}{BULLET}", text)
    return _templates.from_string(re.sub(r"(?m)\n\s*\n|^[ \t]*(?=\d+\. )", _BREAK, text))


def fill_in(text: str, start: Analysis, now: Analysis | None = None) -> str:
    """Fill a lesson's text with its numbers, giving a line to each paragraph and list item.

    `start` is the step as it opens, and `now` is the step as the reader has changed it.
    """
    try:
        filled = _compiled(text).render(start=Facts(start), now=Facts(now or start))
    except InputError:
        raise
    except (TemplateError, TypeError, ValueError, ArithmeticError, LookupError) as error:
        raise InputError(f"Its text cannot be filled in: {error}.") from error
    return "\n".join(filter(None, (" ".join(line.split()) for line in filled.split(_BREAK))))
