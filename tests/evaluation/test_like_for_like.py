"""One cutoff rule for every fix, folds that no choice has seen, and paired intervals."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import roc_auc_score

from fairness_core import Analysis, Review, Scenario, open_builtin
from fairness_core.data.examples import starting_scenario
from fairness_core.evaluation.applicants import judged_applicants
from fairness_core.evaluation.fitting import ranked_proxies
from fairness_core.measure.confusion import ACCURACY, EQUALIZED
from fairness_core.measure.paired import Paired
from fairness_core.mitigate.rules import RuleSearch
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.compare.fixes.words import cheapest_fix
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.reporting.exports import decisions_csv
from fairness_core.scenario import Example, Model, Payoffs, Target
from tests.helpers import analyze, builtin, counts_of, random_cohort, random_loans

seeds = st.integers(0, 10**6)
CRITERIA = st.sampled_from(["demographic-parity", "equal-opportunity"])


def at_one_share(cohort, criterion, gap, cutoff=0.5):
    counts = counts_of(cohort)
    search = RuleSearch(counts, np.ones(len(cohort.groups), bool), cutoff, keeps_share=True)
    return counts.decide(search.best(criterion, [gap], ACCURACY)[0])


def brute_force(cohort, criterion, gap):
    """The least miss in approvals that the gap allows, and the best accuracy with it."""
    menus = [
        [*np.unique(cohort.score[cohort.grouping.codes == at]), np.inf]
        for at in range(len(cohort.groups))
    ]
    every = counts_of(cohort).at(np.array(list(product(*menus))))
    wanted = (cohort.score >= 0.5) @ (
        np.ones(len(cohort.score)) if cohort.weight is None else cohort.weight
    )
    allowed = every.gap(criterion, np.ones(len(menus), bool)) <= gap + 1e-12
    miss = np.where(allowed, np.abs(every.approvals.sum(axis=1) - wanted), np.inf)
    return wanted, miss.min(), every.accuracy[miss == miss.min()].max()


@given(seeds, CRITERIA, st.floats(0, 0.4), st.sampled_from([None, 12]), st.booleans())
def test_two_groups_at_one_share_equal_brute_force(seed, criterion, gap, levels, weighted):
    cohort = random_cohort(seed, 90, 2, levels, weighted)
    found, (wanted, miss, accuracy) = (
        at_one_share(cohort, criterion, gap),
        brute_force(cohort, criterion, gap),
    )
    assert found.gap(criterion, np.ones(2, bool)) <= gap + 1e-9
    assert (abs(found.approvals.sum() - wanted), found.accuracy) == approx((miss, accuracy))


@pytest.mark.parametrize(("groups", "rows"), [(3, 180), (4, 80)])
def test_more_groups_come_close_to_brute_force(groups, rows):
    behind, missed = [], []
    for seed, criterion, gap in product(range(4), list(EQUALIZED)[:2], (0.1, 0.2)):
        cohort = random_cohort(seed, rows, groups)
        found, (wanted, miss, accuracy) = (
            at_one_share(cohort, criterion, gap),
            brute_force(cohort, criterion, gap),
        )
        assert found.gap(criterion, np.ones(groups, bool)) <= gap + 1e-9
        behind.append(rows * (accuracy - found.accuracy))
        missed.append(abs(found.approvals.sum() - wanted) - miss)
    assert np.mean(behind) < 0.5  # applicants
    assert max(missed) == 0


@settings(max_examples=20)
@given(seeds, st.integers(2, 5), st.floats(0, 0.2))
def test_equalized_odds_keeps_the_share_exactly(seed, groups, gap):
    cohort = random_cohort(seed, 500, groups)
    found = at_one_share(cohort, "equalized-odds", gap)
    assert found.overall_rate == approx((cohort.score >= 0.5).mean())
    assert found.gap("equalized-odds", np.ones(groups, bool)) <= gap + 1e-7


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("hmda/lar_2014_2017_sample.csv.gz", "--protected applicant_race_1"),
        ("hmda/lar_2014_2017_sample.csv.gz", "--model boosted --criterion equal-opportunity"),
        (
            "classics/taiwan_two_headers.csv",
            "--protected SEX --outcome default --favorable 0 --model scorecard",
        ),
    ],
)
def test_every_fix_approves_the_same_share_of_a_real_file(fairlend, shared, file, options):
    found = fairlend.json("frontier", shared / "data" / file, options)
    rates = [point["approval_rate"] for point in found["penalty"] + found["thresholds"]]
    assert min(len(found["penalty"]), len(found["thresholds"])) > 5
    assert rates == approx([rates[0]] * len(rates), abs=0.02)


def test_german_credits_gap_hardly_moves_with_the_seed():
    scenario = starting_scenario(Example(name="german-credit"))
    table = open_builtin(scenario.source)
    rates = [
        Analysis(table, scenario.with_setting("split.seed", seed)).group_table()["rate"]
        for seed in range(8)
    ]
    assert np.ptp(np.ptp(rates, axis=1)) < 0.08


def test_no_fix_gets_the_same_tuning_as_thresholds_by_group():
    analysis = builtin(Scenario().source).but(cutoff_rule="most-profitable")
    fixes = compare_fixes(analysis)
    counts = analysis.baseline.counts(training=True)
    every = counts.at(np.linspace(0, 1, 500)[:, None]).profit(Payoffs())
    assert counts.decide(analysis.baseline.rule()).profit(Payoffs()) >= every.max()
    assert fixes.best["profit_change_high"]["thresholds"] < 0
    assert fixes.meeting_target[0] == "thresholds"
    assert "is thresholds by group, which leaves a gap of" in cheapest_fix(fixes)
    assert "keeps the attribute out of the decision is the penalty" in cheapest_fix(fixes)


def test_a_fix_that_is_not_needed_is_not_named():
    loans = random_loans(0, groups=1) | {"g": ["A", "B"] * 200}
    assert "already within" in cheapest_fix(
        compare_fixes(analyze(loans, target=Target(max_gap=0.3)))
    )


@pytest.mark.parametrize("test_size", [None, 0.3])
def test_folds_do_not_depend_on_the_attribute(test_size):
    loans = random_loans(0) | {"h": ["A", "B", "", "A", "A"] * 80}

    def held_out(attribute):
        roles = {"protected": {"columns": [attribute]}, "features": ["x0"]}
        study = analyze(loans, roles=roles, test_size=test_size).study
        in_file = np.arange(400)[study.cohort.rows]
        return [
            {row for row in in_file[fold.held_out.rows] if loans["h"][row]}
            for fold in study.dataset.folds()
        ]

    assert held_out("g") == held_out("h")


@pytest.mark.parametrize("kind", ["logistic", "scorecard", "boosted"])
def test_a_cross_fitted_row_is_judged_by_what_never_saw_it(kind):
    def decided(loans):
        policy, model = {"preset": "equal-opportunity"}, Model(kind=kind, proxies_dropped=1)
        roles = {"features": ["x0", "x1", "x2"]}
        analysis = analyze(loans, roles=roles, test_size=None, model=model, policy=policy)
        return pd.read_csv(io.BytesIO(decisions_csv(analysis, Review())))

    before = decided(loans := random_loans(3))
    first = before["fold"] == 1
    after = decided(loans | {"y": np.where(first, 1 - loans["y"], loans["y"])})
    assert before["row"].tolist() == list(range(1, 401))
    judged = ["cross_validated_score", "cross_validated_approved"]
    assert after[first][judged].equals(before[first][judged])
    assert not after[~first][judged].equals(before[~first][judged])


def test_proxies_are_ranked_on_training_rows():
    loans = random_loans(0, rows=2000, groups=2) | {
        "noise": np.random.default_rng(0).normal(size=2000)
    }
    held_out = analyze(loans, test_size=0.5).study.judged().rows
    loans["noise"][held_out] = loans["g"][held_out]
    roles = {"features": ["noise", "x0", "x1", "x2"]}
    dataset = analyze(loans, roles=roles, test_size=0.5).study.dataset
    assert ranked_proxies(dataset, tuple(roles["features"]))[0] != "noise"


def test_each_folds_rule_replays_to_the_commands_numbers(fairlend, write, tmp_path):
    loans = pd.DataFrame(random_loans(4, rows=600))
    file, roles = write(loans.to_csv(index=False)), "--protected g --outcome y --favorable 1"
    found = fairlend.json("frontier", file, f"{roles} --max-gap 0.05 --lambda 0")
    fairlend.run("report", file, f"{roles} -o {tmp_path}/rows.csv")
    rows, (point,) = pd.read_csv(tmp_path / "rows.csv"), found["thresholds"]
    thresholds = [
        point["fold_rules"][row.fold - 1][str(row.group)][0]["threshold"]
        for row in rows.itertuples()
    ]
    approved = rows["cross_validated_score"] >= thresholds
    assert (approved == loans["y"]).mean() == approx(point["accuracy"])
    assert np.ptp(approved.groupby(loans["g"]).mean()) == approx(point["gap"])
    assert roc_auc_score(loans["y"], rows["cross_validated_score"]) == approx(point["auc"])
    assert (rows["cross_validated_approved"] == loans["y"]).mean() == approx(
        found["penalty"][0]["accuracy"]
    )


def test_an_adopted_choice_keeps_its_numbers_and_its_folds_lapse_with_the_seed():
    analysis = analyze(random_loans(5), test_size=None)
    choice = bargain(analysis).choices.iloc[1]
    adopted = Analysis(
        analysis.table,
        Scenario.from_link(analysis.scenario.with_option(choice["option"]).to_link()),
    )
    assert adopted.current.result().profit(Payoffs()) == choice["profit"]
    assert len({fold.rule() for fold in adopted.current.every_fold()}) > 1
    assert len({fold.rule() for fold in adopted.but(split={"seed": 1}).current.every_fold()}) == 1


def test_a_weighted_row_can_feed_several_folds():
    loans = random_loans(6, rows=100) | {"n": np.arange(100) % 9 + 1}
    current = analyze(loans, roles={"weight": "n"}, test_size=None).current
    cohort, approved = judged_applicants(current)
    assert cohort.size == loans["n"].sum()
    assert cohort.confusion(approved).approved == approx(current.result().approved)


def test_paired_intervals_cover_the_true_change():
    def pair(seed, rows):
        rng = np.random.default_rng(seed)
        group, x = rng.integers(0, 2, rows), rng.normal(size=rows)
        cell = 3 * group + (x + rng.normal(size=rows) > 0)
        after = x + 0.5 * rng.normal(size=rows) + 0.3 * group > 0.1
        return Paired(1.0 * (x + 0.6 * group > 0.3), 1.0 * after, cell, 2)

    def changes(evaluation):
        return evaluation.in_accuracy(), evaluation.in_measure(
            lambda result: result.gap("demographic-parity", np.ones(2, bool))
        )

    truth = [change.estimate for change in changes(pair(0, 2_000_000))]
    covered = [
        [
            change.low <= true <= change.high
            for change, true in zip(changes(pair(seed, 800)), truth, strict=True)
        ]
        for seed in range(1, 301)
    ]
    assert np.mean(covered, axis=0) == approx([0.95, 0.95], abs=0.035)


def test_a_gap_that_ties_rule_out_at_the_baselines_share_is_not_offered(fairlend, write):
    cells = {"A,0.3,no": 35, "A,0.3,yes": 15, "A,0.9,no": 5, "A,0.9,yes": 45, "B,0.9,yes": 80}
    file = write("race,score,repaid\n" + "".join(f"{row}\n" * n for row, n in cells.items()))
    options = "--protected race --outcome repaid --favorable yes --score score --threshold 0.6"
    found = fairlend.json("frontier", file, f"{options} --max-gap 0.02 --max-gap 0.5 --test-size 0")
    assert [(row["max_gap"], row["approval_rate"]) for row in found["thresholds"]] == [
        (0.5, 130 / 180)
    ]
    assert "A gap of 0.02 cannot be met" in found["notes"][0]
    assert "cannot be met" in fairlend.run("frontier", file, f"{options} --max-gap 0.02")[1]
