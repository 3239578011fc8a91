"""The questions that follow an audit's group table. The Audit page and the report ask these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from fairness_core.base.caching import Result
from fairness_core.present.controls import present_controls
from fairness_core.present.drivers import present_drivers
from fairness_core.present.estimates import present_check
from fairness_core.present.missing import present_missing
from fairness_core.present.overrides import present_overrides
from fairness_core.present.overview import present_overview
from fairness_core.present.pairs import present_denial_reasons, present_pairs
from fairness_core.present.parts import Parts
from fairness_core.present.prices import present_prices
from fairness_core.present.proxies import present_proxies
from fairness_core.present.reasons import present_reasons
from fairness_core.present.scores import present_scores
from fairness_core.present.segments import present_intersections, present_segments
from fairness_core.present.trends import present_peers, present_trend
from fairness_core.topics import audit_choices
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.controls import after_controls
from fairness_core.topics.denial_reasons import denial_reasons
from fairness_core.topics.disparity import Audit
from fairness_core.topics.drivers import find_drivers
from fairness_core.topics.estimates import check_estimate
from fairness_core.topics.missing import find_missing
from fairness_core.topics.overrides import find_overrides
from fairness_core.topics.overview import overview
from fairness_core.topics.pairs import find_pairs
from fairness_core.topics.peers import against_peers
from fairness_core.topics.prices import compare_prices
from fairness_core.topics.proxies import find_proxies
from fairness_core.topics.reasons import common_reasons
from fairness_core.topics.scores import compare_scores
from fairness_core.topics.segments import intersect, within_segments
from fairness_core.topics.trends import over_time


def _has_rows(analysis: Analysis) -> bool:
    return not analysis.table.origin.no_rows


def _has_features(analysis: Analysis) -> bool:
    return analysis.scenario.roles.has_results and analysis.study.dataset.has_features(
        analysis.features
    )


def _has_reasons(analysis: Analysis) -> bool:
    return _has_features(analysis) and not analysis.study.cohort.membership


@dataclass(frozen=True)
class AuditTopic(Generic[Result]):
    title: str
    ask: Callable[[Analysis], Result | None]  # None: the user has not asked it
    present: Callable[[Result], Parts]
    applies: Callable[[Analysis], bool] = _has_rows

    def parts(self, analysis: Analysis) -> Parts:
        result = self.ask(analysis)
        return [] if result is None else self.present(result)


def _of_the_subject(
    ask: Callable[[Analysis, Audit], Result | None],
) -> Callable[[Analysis], Result | None]:
    return lambda analysis: ask(analysis, audit_choices.audit_of(analysis))


OVERRIDES = AuditTopic(
    "Overrides",
    lambda analysis: find_overrides(analysis.study),
    present_overrides,
    lambda analysis: bool(analysis.scenario.roles.score and analysis.scenario.roles.decision),
)
OVERVIEW = AuditTopic(
    "Overview",
    overview,
    present_overview,
    lambda analysis: sum(pair.audit is not None for pair in overview(analysis).pairs) > 1,
)
MISSING_DATA = AuditTopic(
    "Missing data",
    find_missing,
    present_missing,
    lambda analysis: analysis.scenario.roles.has_results,
)
PROXIES = AuditTopic("Proxies", find_proxies, present_proxies, _has_features)
DRIVERS = AuditTopic("What drives the gap", find_drivers, present_drivers, _has_features)
REASONS = AuditTopic("Reasons for denial", common_reasons, present_reasons, _has_reasons)
INTERSECTIONS = AuditTopic("Intersections", _of_the_subject(intersect), present_intersections)
SEGMENTS = AuditTopic("Segments", _of_the_subject(within_segments), present_segments)
CONTROLS = AuditTopic("Controls", _of_the_subject(after_controls), present_controls)
SCORES = AuditTopic(
    "Scores", _of_the_subject(lambda _, audit: compare_scores(audit)), present_scores
)
ESTIMATE_CHECK = AuditTopic(
    "The estimate",
    _of_the_subject(lambda analysis, audit: check_estimate(audit, analysis.table)),
    present_check,
)
OVER_TIME = AuditTopic("Over time", _of_the_subject(over_time), present_trend)
PEERS = AuditTopic("Against peers", _of_the_subject(against_peers), present_peers)
PRICES = AuditTopic("Price", compare_prices, present_prices)
PAIRS = AuditTopic("Files to pull", find_pairs, present_pairs)
DENIAL_REASONS = AuditTopic("Recorded reasons", denial_reasons, present_denial_reasons)

# In the report's order. It leaves out each one that does not apply.
OF_THE_DATA: tuple[AuditTopic[Any], ...] = (
    OVERVIEW,
    MISSING_DATA,
    PRICES,
    OVERRIDES,
    PAIRS,
    DENIAL_REASONS,
)
OF_THE_SUBJECT: tuple[AuditTopic[Any], ...] = (
    ESTIMATE_CHECK,
    SCORES,
    INTERSECTIONS,
    CONTROLS,
    SEGMENTS,
    OVER_TIME,
    PEERS,
)
OF_THE_SCORES: tuple[AuditTopic[Any], ...] = (DRIVERS, REASONS, PROXIES)
