"""The numbers that a lesson's text can quote. docs/teaching.md lists them for authors."""

from typing import Any

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fairness_core.base.errors import InputError
from fairness_core.evaluation.evaluation import judge_all
from fairness_core.evaluation.summaries import summary_against_first
from fairness_core.present import law, wording
from fairness_core.present.criteria import named_criteria
from fairness_core.present.findings import audit_findings
from fairness_core.present.fixes import best_in_words
from fairness_core.present.reweighing import conclusion, named_stages
from fairness_core.present.stakeholders import named_choices, price_of_the_rule
from fairness_core.present.wording import joined
from fairness_core.scenario import Simulation
from fairness_core.teaching import impossibility, textbook
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.audit_choices import protected_classes
from fairness_core.topics.criteria import check_criteria
from fairness_core.topics.disparity import Audit, audit_of_outcomes
from fairness_core.topics.estimates import require_check
from fairness_core.topics.fixes import compare_fixes
from fairness_core.topics.overview import frequencies
from fairness_core.topics.reweighing import reweighing_stages
from fairness_core.topics.stakeholders import bargain

Row = dict[str, Any]


class Facts:
    """One scenario's results, each worked out only if the text asks for it."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self.scenario = analysis, analysis.scenario
        self.simulated = isinstance(self.scenario.source, Simulation)

    def but(self, **changes: Any) -> "Facts":
        return Facts(Analysis(self._analysis.table, self.scenario.merged(changes)))

    def closed(self) -> "Facts":
        """At the last lambda on the slider."""
        return self.but(penalty=self._analysis.current.penalties()[-1])

    def result(self) -> Row:
        current = self._analysis.current
        results = judge_all(current.study, [current.option])
        return summary_against_first(current, results, self.scenario.payoffs).iloc[0].to_dict()

    def groups(self) -> list[Row]:
        titles = self._analysis.study.cohort.titles
        return self._analysis.group_table().assign(name=titles).to_dict("records")

    def recorded(self) -> dict[str, Row]:
        return self._audit().table().set_index("group").to_dict("index")

    def estimates(self) -> dict[str, Row]:
        return require_check(self._analysis).groups.set_index("group").to_dict("index")

    def widest_category(self) -> Row:
        """The outcome's category whose share differs most between groups."""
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
        toy = self.scenario.toy
        shift = impossibility.shift_that_meets(toy, meeting) if meeting else toy.shift
        return impossibility.gaps(toy.but(shift=shift)) | {"shift": shift}

    def textbook(self) -> dict[float, Row]:
        return textbook.solver_table().set_index("penalty").to_dict("index")

    def _audit(self) -> Audit:
        return audit_of_outcomes(self._analysis.study)


_templates = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_templates.filters |= {
    "percent": lambda value: wording.number(value, ".1%"),
    "points": wording.points,
    "number": wording.number,
    "whole": lambda value: wording.number(value, ",.0f"),
}


def fill_in(text: str, start: Analysis, now: Analysis | None = None) -> str:
    """`now` is the step as the reader has changed it."""
    facts = {"start": Facts(start), "now": Facts(now or start)}
    try:
        return " ".join(_templates.from_string(text).render(facts).split())
    except (TemplateError, TypeError) as error:
        raise InputError(f"This text cannot be filled in on this data: {error}.") from error
