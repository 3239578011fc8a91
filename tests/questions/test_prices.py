"""Prices that were reported only when high, and prices that have strayed."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from fairness_core import InputError, audit
from fairness_core.base.errors import CodesError

HISPANIC = "Hispanic or Latino"


def hmda(year, rows=1200):
    """Hispanic borrowers pay more, though the dearest loans of all go to others."""
    rng = np.random.default_rng(0)
    hispanic, fha = rng.random((2, rows)) < 0.3
    spread = np.where(hispanic, rng.normal(1.1, 0.4, rows), rng.normal(0.2, 0.8, rows)) + 0.3 * fha
    return pd.DataFrame(
        {
            "activity_year": year,
            "action_taken": rng.choice([1, 3], rows, p=[0.8, 0.2]),
            "applicant_race_1": 5,
            "applicant_ethnicity": 2 - hispanic,
            "loan_type": 1 + fha,
            "rate_spread": np.where((spread >= 1.5) | (year >= 2018), spread.round(2), np.nan),
        }
    )


@pytest.mark.parametrize("without", [[], ["activity_year"]])
def test_before_2018_the_finding_is_the_share_that_is_higher_priced(without):
    loans = hmda(2016).drop(columns=without)
    made = loans.query("action_taken == 1").assign(
        high=1 * loans["rate_spread"].notna(), hispanic=2 - loans["applicant_ethnicity"]
    )
    usual, own = made.groupby("hispanic")["high"].mean()
    assert made.groupby("hispanic")["rate_spread"].mean().diff()[1] < 0 < own - usual

    result = audit(loans, price="rate_spread", control="loan_type")
    (row,) = result.tables["price"].to_dict("records")
    adjusted = smf.ols("high ~ hispanic + loan_type", made).fit().params["hispanic"]
    assert (row["raw"], row["adjusted"]) == approx((own - usual, adjusted))
    assert row["measure"] == "share higher-priced"
    assert f"{own:.1%} were higher-priced, against {usual:.1%}" in repr(result)
    assert "basis points" not in repr(result)
    assert result.tables["overpriced"].empty


def test_page_one_gives_the_share(fairlend, write, tmp_path):
    report = tmp_path / "report.html"
    fairlend.run(
        "report", write(hmda(2016).to_csv(index=False)), f"--price rate_spread -o {report}"
    )
    first = report.read_text().partition("Do the groups pay different prices?")[2][:200]
    assert "were higher-priced" in first


def test_a_group_with_no_higher_priced_loan_may_be_chance():
    loans = hmda(2016).query("applicant_ethnicity == 2").reset_index(drop=True)
    loans.loc[:30, ["applicant_race_1", "action_taken", "rate_spread"]] = 2, 1, np.nan
    assert audit(loans, price="rate_spread").tables["price"]["p_value"].item() > 0.05


def test_later_years_are_compared_on_the_average_and_not_with_earlier_ones():
    both = pd.concat([hmda(2017), hmda(2018)], ignore_index=True)
    with pytest.raises(InputError, match="cannot be compared with later years"):
        audit(both, price="rate_spread")
    assert "basis points" in repr(audit(both, price="rate_spread", where="activity_year=2018"))


@pytest.mark.parametrize("layout", ["hmda", "none"])
@pytest.mark.parametrize("stray", [99.99, 675, 45.5, -31.2])
def test_a_stray_price_is_a_question(fairlend, write, layout, stray):
    loans = hmda(2024, rows=300).assign(action_taken=[3] + [1] * 299)
    options = f"--layout {layout} --protected applicant_ethnicity --price rate_spread"
    at = loans.query("applicant_ethnicity == 1").index[-1]
    expected = fairlend.json("audit", write(loans.drop(at).to_csv(index=False)), options)["price"]
    loans.loc[at, "rate_spread"] = stray
    file, marker = write(loans.to_csv(index=False)), f"rate_spread={stray}"
    assert f"--missing {marker} or" in fairlend.refusal("audit", file, options)
    assert fairlend.json("audit", file, f"{options} --missing {marker}")["price"] == expected
    assert fairlend.json("audit", file, f"{options} --not-missing {marker}")["price"] != expected


@pytest.mark.parametrize("seed", range(10))
def test_no_stray_price_reverses_a_finding_unasked(seed):
    rng = np.random.default_rng(seed)
    group = np.resize(["A", "A", "B"], 150)
    rates = rng.normal(6 + 0.5 * (group == "B"), 0.5).round(3)
    rates[0] = round(6 + 10 ** rng.uniform(0, 2.5), 3)
    try:
        found = audit({"g": group, "rate": rates}, protected="g", price="rate")
    except CodesError as question:
        assert question.markers == (f"rate={rates[0]}",)
    else:
        assert found.tables["price"]["raw_low"].item() > 0


def test_the_real_files(shared):
    earlier = audit(shared / "data/hmda/lar_2014_2017_sample.csv.gz", price="rate_spread")
    shares = earlier.tables["price_distribution"].set_index("group")["mean"]
    assert shares[[HISPANIC, "Non-Hispanic White"]].tolist() == approx([0.13, 0.06], abs=0.005)
    loans = pd.read_csv(shared / "data/hmda/lar_2024_one_lender.csv")
    assert f"19.6 basis points higher for {HISPANIC}" in repr(audit(loans, price="rate_spread"))
    white = loans.query("derived_race == 'White' and derived_ethnicity.str.startswith('Not')")
    loans.loc[white.query("action_taken == 1").index[0], "rate_spread"] = 99.99
    with pytest.raises(CodesError, match=r"99\.99 \(1 row\)"):
        audit(loans, price="rate_spread")


@pytest.mark.parametrize("times", [0.01, 100])
def test_a_rate_in_two_units_is_refused(times):
    group = np.resize(["A", "B"], 400)
    rates = np.random.default_rng(0).normal(6 + 0.5 * (group == "B"), 0.5).round(3)
    rates[1:61:2] *= times
    with pytest.raises(InputError, match="seems to mix units"):
        audit({"g": group, "rate": rates}, protected="g", price="rate")


def test_a_decimal_point_that_slipped_in_many_rows_is_a_question():
    group = np.resize(["A", "B"], 1200)
    rates = np.random.default_rng(0).normal(6 + 0.3 * (group == "B"), 0.5).round(3)
    rates[:80:2] *= 10
    with pytest.raises(CodesError):
        audit({"g": group, "rate": rates}, protected="g", price="rate")


@pytest.mark.parametrize("times", [1 / 12, 10, 100])
def test_many_prices_on_another_scale_are_a_question_under_any_name(times):
    group = np.resize(["A", "B"], 600)
    rates = np.random.default_rng(0).normal(6 + 0.5 * (group == "B"), 0.5).round(3)
    rates[:160:2] *= times
    rates[0] = 6 * times**0.5  # so that no one gap divides the two scales
    with pytest.raises(CodesError):
        audit({"g": group, "coupon": rates}, protected="g", price="coupon")
