"""Small cases with exact answers. Each stands for a kind of fault found in other tools."""

import numpy as np
import pytest
from pytest import approx

from fairness_core.evaluation.evaluation import Judged
from fairness_core.evaluation.summaries import summary
from fairness_core.measure import intervals
from fairness_core.scenario import GroupRule, Payoffs, Policy, Step
from tests.helpers import analyze

BASE = "--protected g --min-group-size 1"
DECISION = f"{BASE} --reference R --decision d --approved 1"
WITH_OUTCOME = f"{DECISION} --outcome y --favorable 1"
SCORE = f"{BASE} --score s --outcome y --favorable 1"


def tallies(**groups):
    """A file of decisions from each group's (approved, n)."""
    rows = [f"{name},{int(at < hits)}" for name, (hits, n) in groups.items() for at in range(n)]
    return " / ".join(["g,d", *rows])


def test_rows_with_no_group_are_left_out_and_counted(fairlend, write):
    result = fairlend.audit(write("g,d / R,1 / R,1 / R,0 / P,1 / P,0 / ,0 / ,0"), DECISION)
    assert (result["P"]["di"], result["P"]["spd"]) == (0.75, approx(-1 / 6))
    assert (result["rows"], result["excluded"]) == (5, {"no group": 2})


def test_denied_applicants_count_though_they_have_no_outcome(fairlend, write):
    file = write("g,d,y / R,1,1 / R,1,0 / R,1,1 / R,0, / P,1,1 / P,0, / P,0, / P,0,")
    result = fairlend.audit(file, WITH_OUTCOME)
    assert (result["R"]["rate"], result["P"]["rate"], result["P"]["di"]) == (0.75, 0.25, 1 / 3)
    assert (result["P"]["n"], result["P"]["n_favorable"]) == (4, 1)


def test_a_group_with_one_class_has_undefined_rates():
    analysis = analyze({"g": list("RRPP"), "y": [1, 0, 0, 0], "s": [0.9, 0.2, 0.7, 0.1]})
    result = analysis.current.counts().at(0.5)
    assert np.isnan([result.tpr[0], analysis.current.counts().auc()[0]]).all()
    assert np.isnan(result.gap("equalized-odds", analysis.study.compared))
    assert (result.fpr.tolist(), result.disparate_impact(1)[0]) == ([0.5, 0], 1)


def test_one_group_has_a_rate_and_no_comparison(fairlend, write):
    (group,) = fairlend.audit(write(tallies(R=(2, 3))), DECISION)["groups"]
    assert (group["rate"], group["p_value"], group["flagged"]) == (2 / 3, None, False)


@pytest.mark.parametrize("role", ["--decision d --approved 1", "--outcome d --favorable 1"])
@pytest.mark.parametrize(("approved", "spd"), [(0, 0), (1, 0.5)])
def test_a_zero_denominator_is_undefined(fairlend, write, role, approved, spd):
    file = write(tallies(R=(0, 2), P=(approved, 2)))
    group = fairlend.audit(file, f"{BASE} --reference R {role}")["P"]
    assert (group["spd"], group["di"], group["flagged"]) == (spd, None, None)


@pytest.mark.parametrize(("good", "bad"), [("good", "bad"), (1, 2), (1, -1), (True, False)])
def test_label_spellings(fairlend, write, good, bad):
    file = write(f"g,y / R,{good} / R,{good} / R,{bad} / P,{good} / P,{bad} / P,{bad}")
    result = fairlend.audit(file, f"{BASE} --reference R --outcome y --favorable {good}")
    assert (result["P"]["di"], result["P"]["tpr"]) == (0.5, None)


def test_the_favorable_value_can_be_zero(fairlend, write):
    file = write(tallies(R=(1, 10), P=(2, 10)))
    group = fairlend.audit(file, f"{BASE} --reference R --outcome d --favorable 0")["P"]
    assert (group["di"], group["denial_ratio"]) == (8 / 9, 2)


@pytest.mark.parametrize(
    ("group", "reference", "di"), [((2, 3), (5, 6), 0.8), ((5, 6), (2, 3), 1.25)]
)
def test_exactly_on_the_line_is_not_flagged(fairlend, write, group, reference, di):
    result = fairlend.audit(write(tallies(R=reference, P=group)), DECISION)["P"]
    assert (result["di"], result["flagged"]) == (di, False)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]])
def test_tied_scores_are_never_split(order):
    y, s = np.array([1, 1, 0, 0]), np.array([0.8, 0.6, 0.6, 0.3])
    counts = analyze({"g": ["R"] * 4, "y": y[order], "s": s[order]}).current.counts()
    assert counts.curves()[0].rate_among((0, 1, 2)).tolist() == [0, 0.25, 0.75, 1]
    assert counts.auc()[0] == 7 / 8


def test_cut_points(fairlend, write):
    file = write("g,d / 40,1 / 61,1 / 62,1 / 70,0")
    result = fairlend.audit(
        file, f"{BASE} --cut 62 --decision d --approved 1", "--reference", "under 62"
    )
    assert result["62 and over"]["di"] == 0.5


def test_gaps_do_not_cancel():
    analysis = analyze(
        {"g": list("RRRRPPPP"), "y": [1, 1, 0, 0] * 2, "s": [1, 1, 0, 0, 1, 0, 1, 0]}
    )
    assert analysis.current.counts().at(1).gap("equalized-odds", analysis.study.compared) == 0.5


def test_a_randomized_rule_gives_expected_rates():
    toss = [Step(threshold=0.8, probability=0.5), Step(threshold=0.5, probability=0.5)]
    policy = Policy(preset="custom", rules=[GroupRule(group="R", steps=toss)])
    analysis = analyze(
        {"g": ["R"] * 4, "y": [1, 1, 0, 0], "s": [0.8, 0.5, 0.5, 0.2]}, policy=policy
    )
    assert analysis.current.result().rate[0] == 0.5


def test_unanimous_groups(fairlend, write):
    result = fairlend.audit(write(tallies(R=(3, 3), P=(0, 3))), DECISION)
    assert (result["R"]["rate_low"], result["R"]["rate_high"]) == (approx(0.4385, abs=5e-5), 1)
    assert result["P"]["p_value"] == approx(0.1)


@pytest.mark.parametrize(
    ("group", "reference", "low"),
    [((30, 30), (380, 410), 0.956), ((5, 5), (301, 410), 0.768), ((0, 3), (3, 3), 0)],
)
def test_the_di_interval_at_a_rate_of_one_or_zero(group, reference, low):
    assert intervals.ratio_interval(group, reference)[0] == approx(low, abs=5e-4)


def test_large_but_not_significant(fairlend, write):
    group = fairlend.audit(write(tallies(R=(8, 10), P=(4, 10))), DECISION)["P"]
    assert (group["di"], group["shortfall"], group["p_value"]) == approx((0.5, 4, 713 / 4199))


def test_intersections_show_what_each_attribute_hides(fairlend, write):
    file, options = write("g,h,d / A,F,1 / A,M,0 / B,F,0 / B,M,1"), "--decision d --approved 1"
    for alone in "g", "h":
        assert {
            row["di"] for row in fairlend.audit(file, f"--protected {alone} {options}")["groups"]
        } == {1}
    cells = fairlend.audit(file, f"--protected g --protected h {options}")["groups"]
    assert [(row["group"], row["rate"]) for row in cells] == [
        ("A × F", 1), ("A × M", 0), ("B × F", 0), ("B × M", 1),
    ]  # fmt: skip


def test_an_unseen_group_takes_the_shared_threshold():
    rules = [GroupRule(group=name, steps=[Step(threshold=0.9)]) for name in "RP"]
    policy = Policy(preset="custom", shared=0.4, rules=rules)
    analysis = analyze({"g": list("RPQ"), "y": [1, 0, 1], "s": [0.5] * 3}, policy=policy)
    assert dict(zip(analysis.study.cohort.groups, analysis.current.result().rate, strict=True)) == {
        "P": 0,
        "Q": 1,
        "R": 0,
    }
    assert analysis.current.groups_without_a_rule() == ["Q"]


def test_parity_under_one_threshold_can_only_be_trivial():
    analysis = analyze({"g": list("RRPP"), "y": [1, 1, 1, 0], "s": [0.9, 0.8, 0.4, 0.3]})
    results = analysis.current.counts().at([[0.3], [0.4], [0.8], [0.9], [np.inf]])
    points = summary(analysis.current, Judged(results, results), Payoffs())
    assert (
        points["trivial"].tolist()
        == (points["gap"] == 0).tolist()
        == [True, False, False, False, True]
    )


def test_unequal_costs_move_the_best_threshold(fairlend, write):
    file = write("g,y,s / R,1,.9 / R,0,.7 / R,1,.6 / R,1,.5 / R,0,.2")
    options = f"{SCORE} --test-size 0 --max-gap 1"
    (accurate,) = fairlend.json("frontier", file, options)["thresholds"]
    (profitable,) = fairlend.json("frontier", file, f"{options} --gain 100 --loss 400")[
        "thresholds"
    ]
    assert accurate["rule"] == {"R": [{"threshold": 0.5, "probability": 1}]}
    assert (profitable["rule"]["R"][0]["threshold"], profitable["profit"]) == (0.9, 100)


@pytest.mark.parametrize("attribute", ["y", "copy"])
def test_the_outcome_cannot_be_the_attribute(fairlend, write, attribute):
    file = write("y,copy / 1,1.0 / 0,0.0 / 1,1.0")
    message = fairlend.refusal("audit", file, f"--protected {attribute} --outcome y --favorable 1")
    assert "same column" in message


def test_results_are_never_stale():
    analysis = analyze({"g": list("RRPP"), "y": [1, 0, 1, 0], "s": [0.5, 0.8, 0.3, 0.5]})
    results = [
        analysis.but(policy=Policy(preset="custom", shared=at)).current.result()
        for at in (0.4, 0.6, 0.4)
    ]
    assert [result.disparate_impact(1)[0] for result in results] == [0.5, 0, 0.5]


def test_a_small_group_is_shown_but_not_judged(fairlend, write):
    file = write(tallies(R=(30, 40), P=(3, 29), Q=(15, 30)))
    result = fairlend.audit(file, "--protected g --decision d --approved 1")
    assert [(result[name]["flagged"], result[name]["finding"]) for name in "PQ"] == [
        (None, "too few rows"),
        (True, "flagged"),
    ]


def test_lower_scores_can_be_better(fairlend, write):
    file = write("g,y,s / R,1,100 / R,1,300 / R,0,700 / P,1,300 / P,0,500 / P,0,900")
    options = f"{SCORE} --lower-is-better"
    assert fairlend.counts(file, f"{options} --threshold 300") == {"P": (1, 3), "R": (2, 3)}
    (best,) = fairlend.json("frontier", file, f"{options} --test-size 0 --max-gap 1")["thresholds"]
    assert (best["accuracy"], best["rule"]["R"][0]["threshold"]) == (1, 300)
