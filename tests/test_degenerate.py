"""Tiny, lopsided and constant data gives every view a result or a message, and never a crash."""

import json
from contextlib import suppress

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fairness_core import (
    InputError,
    Review,
    counterfactuals,
    individuals,
    like_for_like,
    overview,
    proxies,
    scorecard,
)
from fairness_core.data.groups import segments
from fairness_core.report.exports import EXPORTS
from fairness_core.scenario import Model, Payoffs, Policy, Score, Screening, Stakes
from fairness_core.tables import audit as audit_tables
from fairness_core.tables.display import Display
from fairness_core.teaching.figures import FIGURES
from pages.common import panel_data
from tests.helpers import analyze


def within_segments(analysis):
    audit = analysis.audit_of_decisions()
    parts = segments(analysis.table.column("x"), audit.cohort.rows)
    like_for_like.segment_table(audit, parts), like_for_like.mantel_haenszel(audit, parts)
    like_for_like.mean_differences(audit, audit.cohort.score)
    return audit_tables.odds_display(like_for_like.odds_ratios(audit, [parts]))


def neighbors(analysis):
    near = individuals.neighborhood(analysis.audit_of_decisions(), analysis.study, ("x", "kind"))
    return near.consistency(), near.look_alikes(), near.violations(0.1)


VIEWS = [
    *(figure for name, figure in FIGURES.items() if name not in ("textbook", "impossibility")),
    panel_data.curves,
    lambda one: json.dumps(panel_data.position(one), allow_nan=False),
    lambda one: EXPORTS[".xlsx"](one, Review()),
    lambda one: EXPORTS[".csv"](one, Review()),
    lambda one: audit_tables.overview_display(overview.pairs(one)),
    lambda one: overview.missing_outcomes(one.study),
    lambda one: (proxies.feature_strengths(one.study), proxies.joint_strengths(one.study)),
    lambda one: counterfactuals.explain(one, 0, {"x": None, "kind": "new"}),
    scorecard.scorecard,
    within_segments,
    neighbors,
]


@settings(max_examples=25)
@given(st.integers(0, 10**6))
@example(6)
@example(13)
@example(174)
def test_every_view_gives_a_result_or_a_message(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    def column(*values):
        return rng.choice(values, rows, p=rng.dirichlet([pick(0.3, 3)] * len(values)))

    rows = pick(2, 5, 12, 60)
    loans = {
        "g": column("A", "B", "C", ""),
        "y": column("0", "1", "1", "0", ""),
        "x": pick(column(0, 1, np.nan), rng.normal(size=rows), rng.normal(size=rows) * 1e12),
        "kind": column("p", "q", ""),
        "n": column(0, 1, 50),
    }
    roles = {"features": ["x", "kind"], "weight": pick(None, "n"), "amount": pick(None, "n")}
    if pick(False, False, True):
        loans["s"] = pick(column(0.2, 0.7, np.nan), rng.normal(size=rows) * pick(1e-6, 300))
        roles["score"] = Score(column="s", lower_is_better=pick(False, True))
    choices = {
        "test_size": pick(0, 0.3, 0.9),
        "screening": Screening(min_group_size=pick(1, 1, 5)),
        "model": Model(
            kind=pick("logistic", "logistic", "logistic", "boosted"),
            criterion=pick("demographic-parity", "equal-opportunity", "equalized-odds"),
            ridge=pick(0, 1),
            reweigh=pick(False, True),
        ),
        "penalty": pick(0, 0.3, 1e6),
        "policy": Policy(
            preset=pick("start", "half", "accurate", "equal-rates", "equal-opportunity")
        ),
        "payoffs": Payoffs(gain=pick(0, 1), loss=pick(0, 5)),
        "stakes": Stakes(rule=pick("min-di", "max-gap"), min_di=pick(0, 1), max_gap=pick(0, 1)),
    }
    with suppress(InputError):
        analysis = analyze(loans, roles=roles, **choices)
        for view in VIEWS:
            with suppress(InputError):
                result = view(analysis)
                assert (
                    ">nan<" not in result.html()
                    if isinstance(result, Display)
                    else result is not None
                )
