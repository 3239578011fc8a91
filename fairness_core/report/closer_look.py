"""The report's share of the Audit page: its other tabs, as the reviewer left them."""

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from fairness_core import audit_choices, findings, like_for_like, overview, wording
from fairness_core.analysis import Analysis
from fairness_core.auditing import Audit
from fairness_core.data import guessing
from fairness_core.data.feature_choice import load_features
from fairness_core.data.groups import group_rows, segments
from fairness_core.errors import InputError
from fairness_core.proxies import feature_strengths
from fairness_core.report.parts import Part, Section
from fairness_core.tables import audit as tables
from fairness_core.work import remembered

_PROXIES_LISTED = 8


class CloserLook:
    def __init__(self, analysis: Analysis, audit: Audit) -> None:
        self.analysis, self.audit, self.table = analysis, audit, analysis.table

    def sections(self) -> list[Section]:
        topics = [self._overview, self._missing]
        if not self.table.origin.no_rows:
            topics += [self._crossed, self._segments, self._controls, self._prices, self._proxies]
        parts: list[Part] = []
        for topic in topics:
            try:
                parts += list(topic())
            except InputError as error:
                parts.append(f"One analysis is left out. {error}")
        return [Section("A closer look", parts)] if parts else []

    def after_controls(self) -> str:
        """What the controls leave of the furthest group's disparity, if any were chosen."""
        cohort = self.audit.cohort
        group = self.audit.result().most_affected(cohort.reference, self.audit.compared)
        with suppress(InputError):  # `sections` gives the reason
            if group is not None and (controls := audit_choices.controls(self.analysis)):
                odds = self._odds().iloc[cohort.others.index(group)]
                before, after, low, high = (
                    wording.number(odds[key], ".2f")
                    for key in ("before", "after", "after_low", "after_high")
                )
                return (
                    f"Allowing for {wording.in_series(controls)} takes the odds ratio for "
                    f"{odds['group']} from {before} to {after} (95% interval {low} to {high})."
                )
        return ""

    @remembered()
    def _odds(self) -> pd.DataFrame:
        roles, names = self.analysis.scenario.roles, audit_choices.controls(self.analysis)
        controls = load_features(self.table, roles, self.audit.cohort, names)
        return like_for_like.odds_ratios(self.audit, controls)

    def _overview(self) -> Iterator[Part]:
        if len(pairs := [one for one in overview.pairs(self.analysis) if one.audit]) > 1:
            meanings = dict.fromkeys(pair.outcome.meaning for pair in pairs)
            yield f"Every attribute against every outcome, counting {'; '.join(meanings)}:"
            yield tables.overview_display(pairs)

    def _missing(self) -> Iterator[Part]:
        if self.audit.cohort.ungrouped[1]:
            yield findings.ungrouped_finding(self.audit)
        if self.analysis.scenario.roles.outcome and not self.table.origin.two_way_counts:
            missing = overview.missing_outcomes(self.analysis.study)
            if missing["missing"].any():
                yield "Rows with no outcome, and DI had all of them gone one way:"
                yield tables.missing_display(missing)

    def _crossed(self) -> Iterator[Part]:
        name = self.analysis.scenario.audit.crossed_with
        if name and name in audit_choices.free_columns(self.analysis):
            second = group_rows(self.table, guessing.default_attribute(self.table, name))
            cells = like_for_like.segment_table(self.audit, second.take(self.audit.cohort.rows))
            yield f"The groups, crossed with {name}:"
            yield tables.segments_display(cells, "Intersections", name)

    def _segments(self) -> Iterator[Part]:
        if name := audit_choices.segment(self.analysis):
            parts = segments(self.table.column(name), self.audit.cohort.rows)
            yield f"Like for like, within segments of {name}:"
            yield tables.summary_display(like_for_like.mantel_haenszel(self.audit, parts))

    def _controls(self) -> Iterator[Part]:
        if controls := audit_choices.controls(self.analysis):
            yield f"Before and after allowing for {wording.in_series(controls)}:"
            yield tables.odds_display(self._odds())
            yield wording.ODDS_CAUTION

    def _prices(self) -> Iterator[Part]:
        if name := audit_choices.price(self.analysis):
            values = self.table.column(name).numbers().values[self.audit.cohort.rows]
            yield f"Differences in {name}, in standard deviations from the reference:"
            yield tables.differences_display(like_for_like.mean_differences(self.audit, values))

    def _proxies(self) -> Iterator[Part]:
        study = self.analysis.study
        if study.trains_a_model and study.feature_names and study.compared.sum() > 1:
            yield "The features that best predict the group, where an AUC of 0.5 is a coin toss:"
            yield tables.proxies_display(feature_strengths(study).head(_PROXIES_LISTED))
