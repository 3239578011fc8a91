"""A review's options, side by side against the baseline."""

import numpy as np
import pandas as pd

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.charts import theme
from fairness_core.charts.tradeoffs import Series
from fairness_core.comparison import outcomes_against
from fairness_core.measure.confusion import Confusion
from fairness_core.review import BASELINE, IN_FORCE, Pin, Review
from fairness_core.tables.display import Display, Field
from fairness_core.tables.options import GAPS, WORST_DI, WORST_SPD, accuracy_field, with_warnings
from fairness_core.tables.results import NOTE, PROFIT, rule_in_words
from fairness_core.wording import in_series

NAME = Field("name", "Option")
_SYMBOLS = ("square", "diamond", "triangle-up", "pentagon", "cross", "x")


def recommendable(analysis: Analysis, review: Review) -> list[Pin]:
    """The baseline, then each pin that is about these applicants."""
    baseline = Pin(name=BASELINE, scenario=analysis.unmitigated().scenario)
    return [baseline, *(pin for pin in review.pins if pin.fits(analysis.scenario))]


class PinnedOptions:
    """The baseline first, then each pin that fits, then the scenario in force if it is new."""

    def __init__(self, analysis: Analysis, review: Review) -> None:
        analysis.study.require_scores()
        analysis.study.require_both_outcomes()
        self.review, self.base = review, analysis.unmitigated()
        scenario = analysis.scenario
        pins = recommendable(analysis, review)
        if scenario not in [pin.applied_to(scenario) for pin in pins]:
            pins.append(Pin(name=IN_FORCE, scenario=scenario))
        self.analyses = [Analysis(analysis.table, pin.applied_to(scenario)) for pin in pins]
        results = Confusion.stacked([one.result() for one in self.analyses])
        self.frame = outcomes_against(self.base, results, results[0]).assign(
            name=[pin.name for pin in pins],
            remark=[pin.note for pin in pins],
            settings=[_settings(one) for one in self.analyses],
            uses_attribute=[_uses_attribute(one) for one in self.analyses],
        )
        self.recommended = {pin.name: at for at, pin in enumerate(pins)}.get(
            review.recommended or ""
        )

    def numbers(self) -> Display:
        fields = [NAME, accuracy_field(self.base), PROFIT, *GAPS]
        fields += [Field("furthest", "Furthest from the reference"), WORST_DI, WORST_SPD]
        return Display("Options", with_warnings(self.frame), [*fields, NOTE])

    def descriptions(self) -> Display:
        fields = [
            NAME,
            Field("settings", "What it does"),
            Field("uses_attribute", "Uses the attribute"),
            Field("remark", "Note", optional=True),
        ]
        return Display("What each option does", self.frame, fields)

    def series(self) -> list[Series]:
        return [
            Series(
                row["name"],
                pd.DataFrame([row]),
                [row["name"]],
                theme.WARNING,
                _SYMBOLS[(at - 1) % len(_SYMBOLS)] if at else "star",
                size=14,
            )
            for at, row in enumerate(self.frame.to_dict("records"))
        ][::-1]  # the last is drawn on top

    def in_words(self, at: int) -> str:
        """What one option changes, against the baseline."""
        base, row, titles = self.frame.iloc[0], self.frame.iloc[at], self.base.cohort.titles
        accuracy = accuracy_field(self.base).heading.lower()
        changes = [(round(row[f"change {group}"]), title) for group, title in enumerate(titles)]
        loans = [
            f"{abs(n):,} {'more' if n > 0 else 'fewer'} for {title}" for n, title in changes if n
        ]
        warning = with_warnings(self.frame)["note"].iloc[at]
        gap = wording.CRITERIA[self.base.scenario.model.criterion].meaning
        verb = {-1: "narrows", 1: "widens"}.get(
            np.sign(round(row["gap"] - base["gap"], 3)), "takes"
        )
        effect = (
            f"{row['name']} ({_method(self.analyses[at])}) {verb} the {gap} from "
            f"{wording.points(base['gap'])} to {wording.points(row['gap'])}, and takes {accuracy} "
            f"from {base['accuracy']:.1%} to {row['accuracy']:.1%}. "
            f"Approvals: {in_series(loans) or 'no change'}."
        )
        cautions = {
            f"Caution, {warning}.": warning,
            "It uses the protected attribute in the decision.": "decision" in row["uses_attribute"],
        }
        return " ".join([effect, *wording.those_that_apply(cautions)])


def _model_changes(analysis: Analysis) -> list[str]:
    scenario = analysis.scenario
    changes = [] if scenario.roles.score else wording.model_changes(scenario.model)
    if analysis.penalty:
        gap = wording.CRITERIA[scenario.model.criterion].meaning
        changes.append(f"a penalty of {analysis.penalty:g} on the {gap}")
    return changes


def _method(analysis: Analysis) -> str:
    thresholds = "thresholds by group" if len(set(analysis.rule())) > 1 else "one threshold"
    return "; ".join([*_model_changes(analysis), thresholds])


def _settings(analysis: Analysis) -> str:
    thresholds = f"approves at {rule_in_words(analysis.rule(), analysis.cohort.titles)}"
    return wording.capitalized("; ".join([*_model_changes(analysis), thresholds]))


def option_to_export(analysis: Analysis, review: Review) -> tuple[str, Analysis]:
    """The recommended option, or else the scenario in force."""
    named = {pin.name: pin for pin in recommendable(analysis, review)}
    if pin := named.get(review.recommended or ""):
        return pin.name, Analysis(analysis.table, pin.applied_to(analysis.scenario))
    return IN_FORCE, analysis


def _uses_attribute(analysis: Analysis) -> str:
    roles, model = analysis.scenario.roles, analysis.scenario.model
    features = [] if roles.score else analysis.study.feature_names
    is_feature = not set(roles.protected.columns).isdisjoint(features)
    places = {
        "in training": analysis.penalty or (model.reweigh and not roles.score),
        "in the decision": is_feature or len(set(analysis.rule())) > 1,
    }
    return " and ".join(wording.those_that_apply(places)) or "nowhere"
