"""Published figures, and real files with known counts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairness_core import Analysis, Scenario, guess_roles, open_table
from fairness_core.data import examples
from fairness_core.data.simulator import PRESETS
from fairness_core.scenario import Example, File
from tests.helpers import builtin
from tests.published import BLACK, FANNIE_MAE, OPTIMA, REAL_FILES

TEXTBOOK = Path(examples.__file__).parent / "bundled" / "textbook_loans.csv"


def test_the_textbook_without_a_penalty():
    analysis = builtin(Example(name="textbook"))
    scorer = analysis.current.scorer
    coefficients = scorer.encoding.unstandardized(scorer.path.fit(0).point.coefficients)
    assert coefficients == approx([0.0025821396, 1.2996316158, 0.7546780766], abs=1e-7)
    table = analysis.group_table()[["n", "base_rate", "rate", "tpr", "fpr"]].round(3)
    assert table.to_numpy().tolist() == [
        [1017, 0.594, 0.486, 0.680, 0.201],
        [983, 0.397, 0.485, 0.779, 0.292],
    ]


def test_the_textbook_at_its_optimum(fairlend):
    roles = "--protected group --outcome y --favorable 1 --test-size 0 --ridge 0 --threshold 0.5"
    penalties = " ".join(f"--lambda {penalty}" for penalty in OPTIMA)
    for point in fairlend.json("frontier", TEXTBOOK, f"{roles} {penalties}")["penalty"]:
        objective, accuracy = OPTIMA[point["lambda"]]
        assert point["objective"] == approx(objective, abs=2e-9)
        assert (point["accuracy"], point["converged"]) == (accuracy, True)


def test_the_default_scenario_tells_the_opening_story():
    analysis = builtin(Scenario().source).but(cutoff_rule="half", split={"test_size": 0})
    assert analysis.current.result().rate == approx([0.80, 0.55], abs=0.025)
    path = analysis.penalty_frontier([0, 0.5, 0.75, 1, 1.5])
    assert path["accuracy"].tolist() == approx([0.769, 0.767, 0.756, 0.730, 0.647], abs=0.015)
    assert path["gap"].tolist() == approx([0.252, 0.217, 0.184, 0.134, 0.007], abs=0.015)


@pytest.mark.parametrize(
    ("preset", "base_rates"),
    list(
        zip(
            (preset for preset in PRESETS.values() if not (preset.hidden or preset.has_lender)),
            [(0.74, 0.51), (0.65, 0.65), (0.7, 0.5, 0.3), (0.7, 0.49)],
            strict=True,
        )
    ),
)
def test_simulated_base_rates_are_as_asked(preset, base_rates):
    analysis = builtin(preset).but(split={"test_size": 0})
    assert analysis.current.result().base_rate == approx(base_rates, abs=0.015)
    assert "truly_repaid" not in analysis.study.dataset.feature_names(None)


def test_german_credit_by_age():
    cohort = builtin(Example(name="german-credit")).study.cohort
    assert cohort.groups == ("under 26", "26 and over")
    assert [cohort.outcome[cohort.grouping.codes == at].sum() for at in (0, 1)] == [110, 590]


def test_boston(fairlend, shared):
    file = shared / "data/classics/boston_1990.csv"
    group = fairlend.audit(file, "--protected afam --outcome deny --favorable no")["yes"]
    assert (group["di"], group["spd"]) == approx((0.78997, -0.19058), abs=5e-6)
    ends = [group[f"{name}_{end}"] for name in ("di", "spd", "rate") for end in ("low", "high")]
    assert ends == approx([0.7338, 0.8414, -0.2421, -0.1433, 0.6666, 0.7621], abs=5e-5)
    assert group["p_value"] == approx(2.30e-19, rel=3e-3)
    assert (round(group["shortfall"], 1), group["flagged"]) == (64.6, True)


@pytest.mark.parametrize(("name", "options", "expected"), REAL_FILES)
def test_real_files_give_their_counts(fairlend, shared, name, options, expected):
    assert fairlend.counts(shared / "data" / name, options).items() >= expected.items()


APPROVED = "--protected race --outcome approved --favorable"
HMDA_2017 = {"White": (115, 133), BLACK: (34, 45)}
AWKWARD_FILES = [
    ("average_rating.csv", f"{APPROVED} 1", {"Black": (236, 452), "White": (226, 448)}),
    (
        "summary_rows.csv",
        "--protected age --cut 35 --outcome repaid --favorable 1 --footer-rows 4",
        {"under 35": (28, 39), "35 and over": (32, 41)},
    ),
    ("header_is_a_value.csv", f"{APPROVED} approved", {"Black": (104, 210), "White": (143, 290)}),
    (
        "plus_minus.csv",
        "--protected sex --decision decision --approved +",
        {"F": (20, 50), "M": (48, 60)},
    ),
    ("merged_rows.xlsx", f"{APPROVED} yes", {"Black": (69, 100), "White": (70, 100)}),
    (
        "binary_strings.parquet",
        "--protected sex --outcome approved --favorable yes",
        {"Female": (50, 100), "Male": (100, 100)},
    ),
    (
        "stata_loans.dta",
        "--protected sex --outcome repaid --favorable 1",
        {"F": (20, 40), "M": (40, 40)},
    ),
    (
        "spark_multiline.csv",
        f"{APPROVED} yes --missing Declined",
        {"Black": (115, 192), "White": (169, 211)},
    ),
    ("hmda_filer_lar.txt", "--protected applicant_sex", {"Male": (17, 29), "Female": (17, 32)}),
    ("hmda_2017_browser.csv", "--protected applicant_race_1", HMDA_2017),
    ("hmda_2017_modified.csv", "--protected applicant_race_1", HMDA_2017),
    ("hmda_2017_modified.txt", "--protected applicant_race_1", HMDA_2017),
    ("fhlbank_2023.csv", "", {BLACK: (80, 118), "White": (284, 386)}),
]


@pytest.mark.parametrize(("name", "options", "expected"), AWKWARD_FILES)
def test_awkward_files_give_their_counts(fairlend, shared, name, options, expected):
    assert fairlend.counts(shared / "data/cases" / name, options).items() >= expected.items()


def test_the_visible_sheet_and_a_lenders_own_scores(shared):
    assert len(open_table(shared / "data/cases/hidden.xlsx").first_rows()) == 199
    extract = open_table(shared / "data/cases/own_lar_extract.csv")
    assert np.isnan(extract.column("applicant_credit_score").as_feature().values).sum() == 31


def test_hispanic_applicants_are_not_in_hmdas_reference(fairlend, shared):
    file = shared / "data/hmda/lar_2014_2017_sample.csv.gz"
    rows = pd.read_csv(file, usecols=["applicant_race_1", "applicant_ethnicity", "action_taken"])
    decided = rows[rows["action_taken"].str.match("Loan orig|Application (approved|denied)")]
    expected = pd.crosstab(decided["applicant_race_1"], decided["applicant_ethnicity"])
    result = fairlend.audit(file)
    assert result[result["reference"]]["n"] == expected["Not Hispanic or Latino"]["White"]
    assert result["Hispanic or Latino"]["n"] == expected["Hispanic or Latino"].sum()


@pytest.mark.parametrize("name", sorted({name for name, _, _ in REAL_FILES}))
def test_real_files_train_with_no_settings_and_no_leak(shared, name):
    table = open_table(shared / "data" / name)
    if name.endswith(".asc"):  # nothing in it shows that `kredit` = 1 is good
        outcome = {"column": "kredit", "favorable": [1]}
        roles = {"protected": {"columns": ["gastarb"]}, "outcome": outcome}
    else:
        roles = guess_roles(table)
    analysis = Analysis(table, Scenario(source=File(name=name, digest=""), roles=roles))
    analysis = analysis.but(split={"test_size": 0.3})  # one path of fits, in place of six
    assert analysis.penalty_frontier()["converged"].all()
    assert 0.55 < analysis.current.counts().auc()[analysis.study.cohort.reference] < 0.97
    assert name.endswith(".asc") or not analysis.current.result().trivial


def test_a_file_of_only_originations_says_so(fairlend, shared):
    assert "only one value" in fairlend.refusal(
        "audit", shared / "data/hmda/lar_2017_all_originated.csv"
    )


def test_lending_club_numbers_carry_units(shared):
    table = open_table(shared / "data/classics/lending_club_500.csv")
    assert table.column("int_rate").numbers().values[0] == 17.19
    assert set(table.column("term").numbers().values) == {36, 60}


@pytest.mark.parametrize(("attribute", "reference", "outcome", "group", "di", "spd"), FANNIE_MAE)
def test_fannie_mae_from_the_full_file(
    fairlend, file_a, attribute, reference, outcome, group, di, spd
):
    result = fairlend.audit(
        file_a, f"--protected {attribute} --reference {reference} --outcome {outcome}"
    )
    assert (result[group]["di"], result[group]["spd"]) == approx((di, spd), abs=5e-5)
    assert result["rows"] + sum(result["excluded"].values()) == 2_558_960
