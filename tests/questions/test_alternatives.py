"""The search for a less discriminatory alternative."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairness_core import InputError, Score, frontier
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.questions.compare.alternatives.directions import evident_directions
from fairness_core.questions.compare.alternatives.result import search_alternatives
from fairness_core.questions.compare.alternatives.words import named_candidates, search_verdict
from fairness_core.questions.compare.fixes.changed_feature import most_changed_feature
from tests.helpers import analyze, sheets
from tests.models.books import KINDS, book, without

ACCEPT = {"test_size": 0.3, "target": {"accepted_loss": 0.02, "any_direction": True}}


@pytest.mark.parametrize("on_score", [False, True])
def test_a_real_alternative_is_found_and_holds_when_adopted(on_score):
    loans, roles = book(rows=15_000), {"score": Score(column="s", cutoff=680)}
    analysis = (
        analyze(loans, roles=roles, **ACCEPT)
        if on_score
        else analyze(without(loans, "s"), **ACCEPT)
    )
    found = search_alternatives(analysis)
    every, chosen = found.candidates, found.judged.iloc[1]
    assert search_verdict(found).startswith("Found")
    assert {option.model.kind for option in every["option"]} == set(KINDS)
    assert set(every["method"]) == {"none", "penalty"} | (
        set() if on_score else {"reweighing", "dropping"}
    )
    assert every.query("chosen")["loss"].item() <= 0.02
    assert every.query("chosen")["gap"].item() <= every.query("loss <= 0.002")["gap"].min()
    assert chosen["loss"] < chosen["loss_high"] <= 0.02
    adopted = analysis.but(**dict(analysis.scenario.with_option(chosen["option"])))
    assert np.ptp(adopted.group_table()["rate"]) == approx(chosen["gap"])
    assert chosen["gap"] < 0.8 * found.judged["gap"][0]


def test_the_judging_rows_play_no_part_in_the_choice():
    loans = without(book(rows=15_000), "s")
    before = search_alternatives(analyze(loans, **ACCEPT))
    judging = before.baseline.study.judged().rows
    loans["y"][judging], loans["x3"][judging] = 1 - loans["y"][judging], loans["x0"][judging]
    after = search_alternatives(analyze(loans, **ACCEPT))
    pd.testing.assert_frame_equal(after.candidates, before.candidates)


def test_none_is_invented_where_the_groups_do_not_differ():
    verdicts = []
    for seed in range(4):
        loans = without(book(seed, rows=14_500), "s", "x2")
        loans["g"] = np.random.default_rng(seed).permutation(loans["g"])
        verdicts.append(search_verdict(search_alternatives(analyze(loans, **ACCEPT))))
    assert all(verdict.startswith("None found") for verdict in verdicts)


def test_none_is_found_where_every_narrower_gap_costs_too_much():
    rng = np.random.default_rng(0)
    g = rng.integers(0, 2, 15_000)
    x = rng.normal(size=15_000) + g
    found = search_alternatives(
        analyze(
            {"g": g, "x": x, "y": 1 * (x + rng.normal(size=15_000) > 0.5)},
            test_size=0.3,
            target={"accepted_loss": 0},
        )
    )
    assert found.verdict != "found"


def test_the_report_and_the_command_list_every_candidate(fairlend, write, tmp_path):
    file = write(pd.DataFrame(without(book(rows=600), "s", "x2")).to_csv(index=False))
    roles = "--protected g --outcome y --favorable 1 --accept-loss 0.03 --test-size 0.3"
    search = fairlend.json("frontier", file, f"{roles} --lambda 0 --max-gap 0.1")["search"]
    assert fairlend.run("report", file, f"{roles} -o {tmp_path}/r.xlsx")[0] == 0
    listed = sheets(tmp_path / "r.xlsx")["Every candidate"][1:]
    assert {row[0]: row[1] for row in listed} == approx(
        {candidate["name"]: candidate["gap"] for candidate in search["candidates"]}
    )


def test_a_fix_says_which_feature_it_works_through():
    loans = book(rows=3000)
    for columns in loans, without(loans, "s"):
        roles = {"score": Score(column="s", cutoff=680)} if "s" in columns else {}
        analysis = analyze(without(columns, "x3"), roles=roles, penalty=0.3)
        assert most_changed_feature(analysis.baseline, analysis.current) == ("x0", -1)
        assert most_changed_feature(analysis.baseline, analysis.baseline) is None


def test_what_the_search_finds_is_what_is_written_out(fairlend, write, tmp_path):
    path = write(pd.DataFrame(without(book(rows=1500), "s")).to_csv(index=False))
    options = f"--protected g --outcome y --favorable 1 --apply-to {path} -o {tmp_path}/new.csv"
    _, _, note = fairlend.run("report", path, f"{options} --accept-loss 0.1 --test-size 0.3")
    assert "Found: " in note
    assert set(pd.read_csv(tmp_path / "new.csv")["option"]) == {"Alternative"}


def marked_down_for_income(rows=4000):
    """The only way to narrow this gap is to mark down income, which predicts repayment."""
    rng = np.random.default_rng(0)
    g = rng.integers(0, 2, rows)
    x, skill = rng.normal(size=rows) + 1.5 * g, rng.normal(size=rows)
    s = 660 + 15 * x + 40 * skill
    return {"g": g, "x": x, "s": s, "y": 1 * (s + rng.normal(0, 40, rows) > 650)}


@pytest.mark.parametrize("any_direction", [False, True])
def test_no_candidate_reverses_a_feature_unless_asked(any_direction):
    target = {"accepted_loss": 0.1, "any_direction": any_direction}
    roles = {"score": Score(column="s", cutoff=670)}
    found = search_alternatives(
        analyze(marked_down_for_income(), roles=roles, test_size=0.3, target=target)
    )
    assert (found.verdict == "found") == any_direction
    study, rising = found.baseline.study, np.linspace(-2, 3, 30)
    for option in found.candidates["option"][1::15] if not any_direction else []:
        fitted = Evaluation(study, option).model.fitted(option.penalty)
        scores = fitted.scores(
            [fitted.features[0].holding(rising)], np.arange(30), np.full(30, 660.0)
        )
        assert np.diff(scores).min() >= -1e-6


def test_a_direction_is_evident_from_the_values_and_only_then_from_the_name():
    rng = np.random.default_rng(0)
    income, dti, noise, wealth, luck = rng.normal(size=(5, 3000))
    size = wealth + 0.3 * rng.normal(size=3000)  # it goes with wealth, and by itself is a burden
    y = 1 * (2 * wealth - size + dti + luck > 0)
    loans = {"g": rng.integers(0, 2, 3000), "y": y, "income": income, "dti": dti, "noise": noise}
    dataset = analyze(loans | {"wealth": wealth, "size": size}).study.dataset
    expected = {"income": 1, "dti": 1, "noise": 0, "wealth": 1, "size": 0}
    assert evident_directions(dataset, tuple(expected)) == expected


def test_a_loss_that_is_not_shown_to_be_acceptable_is_inconclusive():
    def searched(rows):
        target = {"accepted_loss": 0.01, "any_direction": True}
        roles = {"score": Score(column="s", cutoff=670)}
        return search_alternatives(
            analyze(marked_down_for_income(rows), roles=roles, test_size=0.3, target=target)
        )

    found = searched(3000)
    after = found.judged.iloc[1]
    assert found.verdict == "inconclusive" and after["loss_low"] < 0.01 < after["loss_high"]
    narrower = abs(0.01 - after["loss"]) / (after["loss_high"] - after["loss"])
    assert found.rows_needed == approx(3000 / narrower**2)
    assert re.match(r"Inconclusive.*applicants would settle it", search_verdict(found))


def test_features_are_dropped_and_combined_as_well_as_penalized():
    loans = without(book(rows=1000), "x3")
    names = named_candidates(search_alternatives(analyze(without(loans, "s"), **ACCEPT)))["name"]
    assert {"Logistic regression, without x1", "Logistic regression, without x0"} <= set(names)
    assert names.str.fullmatch(r"Logistic regression, without x\d and x\d").sum() == 3
    assert names.str.contains("without x0, lambda").any() and names.is_unique
    on_score = analyze(loans, roles={"score": Score(column="s", cutoff=680)}, **ACCEPT)
    names = named_candidates(search_alternatives(on_score))["name"]
    assert names.str.contains("corrected by logistic regression, from x0, lambda").any()


def test_a_search_on_later_applicants_shows_whether_the_gain_lasts(fairlend, write):
    loans = pd.DataFrame(marked_down_for_income(9000))
    loans["day"] = pd.date_range("2023-01-01", "2024-12-31", len(loans)).date
    is_last = loans["day"] >= date(2024, 10, 1)
    loans.loc[is_last, "x"] = np.random.default_rng(1).permutation(loans["x"][is_last])
    file = write(loans.to_csv(index=False))
    options = "--protected g --outcome y --favorable 1 --score s --threshold 670 --any-direction"
    options += " --accept-loss 0.1 --test-from day=2024-01-01 --lambda 0 --max-gap 0.1"
    periods = pd.DataFrame(fairlend.json("frontier", file, options)["search"]["periods"])
    assert periods["period"].tolist() == ["2024 Q1", "2024 Q2", "2024 Q3", "2024 Q4"]
    assert periods["n"].sum() == (loans["day"] >= date(2024, 1, 1)).sum()
    last = loans[is_last]
    assert periods["baseline_gap"][3] == approx(
        np.ptp((last["s"] >= 670).groupby(last["g"]).mean())
    )
    assert (periods["gap_change"] < -0.08).tolist() == [True, True, True, False]

    _, printed, _ = fairlend.run("frontier", file, options)
    assert printed.startswith("Found: ") and "Every candidate" not in printed
    assert "Profit" not in printed


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("day", "a column and a date"),
        ("day=soon", "a column and a date"),
        ("day=2030-01-01", "No row"),
    ],
)
def test_a_bad_date_to_test_from_is_explained(typed, message):
    loans = marked_down_for_income(200) | {"day": ["2024-01-01", "2024-06-01"] * 100}
    with pytest.raises(InputError, match=message):
        frontier(loans, protected="g", outcome="y", favorable=1, test_from=typed)
