"""The numbers that a lesson's text can quote. docs/teaching.md lists them for authors."""

from typing import Any

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fairness_core import findings, overview, wording
from fairness_core.analysis import Analysis
from fairness_core.audit_choices import laws_covering
from fairness_core.auditing import Audit
from fairness_core.comparison import Comparison, outcomes_against
from fairness_core.errors import InputError
from fairness_core.measure.confusion import Confusion
from fairness_core.reweighing_stages import reweighing_stages
from fairness_core.scenario import Simulation
from fairness_core.scorecard import scorecard
from fairness_core.stakeholders import Stakeholders
from fairness_core.teaching import impossibility, textbook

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
        return self.but(penalty=self._analysis.scorer.stops()[-1])

    def result(self) -> Row:
        result = self._analysis.result()
        return (
            outcomes_against(self._analysis, Confusion.stacked([result]), result).iloc[0].to_dict()
        )

    def groups(self) -> list[Row]:
        return (
            self._analysis.group_table()
            .assign(name=self._analysis.cohort.titles)
            .to_dict("records")
        )

    def recorded(self) -> dict[str, Row]:
        return self._audit().table().set_index("group").to_dict("index")

    def widest_category(self) -> Row:
        """The outcome's category whose share differs most between groups."""
        counts = overview.frequencies(self._analysis)
        shares = counts.div(counts.sum(axis=1), axis=0)
        name = (shares.max() - shares.min()).idxmax()
        return {"category": name, "lowest": shares[name].min(), "highest": shares[name].max()}

    def findings(self) -> str:
        return " ".join(findings.audit_findings(self._audit()))

    def laws(self) -> str:
        return " ".join(laws_covering(self._analysis.table, self.scenario.roles.protected))

    def scorecard(self) -> dict[str, Row]:
        return scorecard(self._analysis).to_dict("index")

    def fixes(self) -> dict[str, Row]:
        comparison = Comparison(self._analysis)
        best = comparison.best_of_each()
        return comparison.describe(best).set_axis([one.method for one in best]).to_dict("index")

    def choices(self) -> dict[str, Row]:
        return Stakeholders.of(self._analysis).table().set_index("name").to_dict("index")

    def price_of_the_rule(self) -> str:
        return Stakeholders.of(self._analysis).price_of_the_rule()

    def reweighing(self) -> str:
        return reweighing_stages(self._analysis).conclusion

    def stages(self, group: str) -> list[Row]:
        table = reweighing_stages(self._analysis).table
        return table[table["group"] == group].to_dict("records")

    def toy(self, meeting: str | None = None) -> dict[str, float]:
        toy = self.scenario.toy
        shift = impossibility.shift_that_meets(toy, meeting) if meeting else toy.shift
        return impossibility.gaps(toy.but(shift=shift)) | {"shift": shift}

    def textbook(self) -> dict[float, Row]:
        return textbook.solver_table().set_index("penalty").to_dict("index")

    def _audit(self) -> Audit:
        return self._analysis.audit_of_outcomes()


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
