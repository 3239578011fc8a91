"""Hold every number in the live panel to the core's."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np

from fairness_core import Analysis, Scenario
from fairness_core.evaluation.evaluation import Judged
from fairness_core.evaluation.summaries import summary
from fairness_core.measure.confusion import Confusion
from fairness_core.render.wording import number, points
from fairness_core.scenario import GroupRule, Policy

READ = """() => ({
  tiles: Object.fromEntries([...document.querySelectorAll('[data-show]')]
    .map((slot) => [slot.dataset.show, slot.textContent])),
  penalty: document.querySelector('#lp-penalty-box').valueAsNumber,
  rows: [...document.querySelectorAll('.lp-groups tbody tr')].map((row, at) => ({
    steps: document.querySelectorAll('.lp-crowds [type=number]')[at].dataset.exact,
    marks: [...document.querySelectorAll('.lp-crowds section')[at].querySelectorAll('.lp-lane b')]
      .map((count) => count.textContent),
    ...Object.fromEntries([...row.querySelectorAll('td[data-cell]')]
      .map((cell) => [cell.dataset.cell, [...cell.children].map((part) => part.textContent)])),
  })),
})"""


def linked_scenario(visitor):
    return Scenario.from_link(parse_qs(urlsplit(visitor.page.url).query)["scenario"][0])


def signed(value):
    return number(value, "+.3f")


def check_against_core(visitor, analysis):
    """Compare the screen with the core at the position that the screen states. Returns both."""
    screen, cohort = visitor.page.evaluate(READ), analysis.study.cohort
    steps = [json.loads(row["steps"]) for row in screen["rows"]]
    rules = [
        GroupRule(group=name, steps=thresholds)
        for name, thresholds in zip(cohort.groups, steps, strict=True)
    ]
    small = [
        thresholds[0]["threshold"]
        for thresholds, large in zip(steps, analysis.study.compared, strict=True)
        if not large
    ]
    policy = Policy(preset="custom", rules=rules, shared=next(iter(small), None))
    if cohort.is_estimated:
        policy = Policy(preset="custom", shared=steps[0][0]["threshold"])
    if analysis.study.dataset.is_cross_fitted:
        policy = analysis.scenario.policy  # each fold's own thresholds are not on the screen
    core = analysis.but(penalty=screen["penalty"], policy=policy)
    result, table = core.current.result(), core.group_table()

    areas = core.current.counts().auc()
    for shown, group, area in zip(screen["rows"], table.itertuples(), areas, strict=True):
        assert shown["n"][0] == f"{max(group.n, 0):,}"
        assert shown["di"] == [number(group.di), group.finding]
        assert (shown["spd"][0], shown["auc"][0]) == (signed(group.spd), number(area))
        assert shown["baseRate"][0] == number(group.base_rate, ".1%")
        for name in "rate", "tpr", "fpr", "precision":
            assert shown[name][0] == number(getattr(group, name), ".1%")
        if 0 < group.n < 1e5 and np.isfinite(group.rate):
            assert shown["rate"][1] == f"{group.approved:,.0f} of {group.n:,}"

    worst = result.most_affected(cohort.reference, core.study.compared)
    stacked = Confusion.joined([result])
    counted = summary(core.current, Judged(stacked, stacked), core.scenario.asked_payoffs)
    expected = {
        "accuracy": number(result.accuracy, ".1%"),
        "di": number(np.nan if worst is None else table["di"][worst]),
        "spd": signed(np.nan if worst is None else table["spd"][worst]),
        "spdNote": f"{result.overall_rate:.1%} approved overall",
        "tprGap": points(result.spread((1,), core.study.compared), "pts"),
        "fprGap": points(result.spread((0,), core.study.compared), "pts"),
        "profit": number(counted["profit"][0], ",.0f").replace("undefined", "–"),
    }
    assert {name: screen["tiles"][name] for name in expected} == expected
    if worst is not None and not result.trivial:
        rates = re.findall(r"(\d+) in 100", screen["tiles"]["sentence"])
        ends = np.sort(result.rate[core.study.compared])[[0, -1]]
        assert np.allclose(np.float64(rates), 100 * ends, atol=0.501)
    if not cohort.is_estimated:
        result = result.on_record or result
        denied, approved = (result.total - result.approved)[:, 1], result.approved[:, 0]
        for at in np.flatnonzero(core.study.compared):
            counts = [
                int(mark.split()[0].replace(",", ""))
                for mark in screen["rows"][at]["marks"]
                if mark
            ]
            assert np.allclose(counts, [denied[at], approved[at]][: len(counts)], atol=0.501)
    assert ("trivial" in screen["tiles"]["sentence"]) == result.trivial
    return screen, core


def check_link_matches_screen(visitor, table):
    in_force = Analysis(table, linked_scenario(visitor))
    _, on_screen = check_against_core(visitor, in_force)
    assert (in_force.current.penalty, in_force.current.rule()) == (
        on_screen.current.penalty,
        on_screen.current.rule(),
    )
    return in_force
