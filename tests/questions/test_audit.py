"""The audit beyond its group table."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from fairness_core import Attribute, InputError
from fairness_core.data.groups import segments
from fairness_core.questions.audit.audit_choices import audit_of
from fairness_core.questions.audit.disparity.findings import audit_findings, reference_findings
from fairness_core.questions.audit.disparity.result import audit_for_findings, audit_of_outcomes
from fairness_core.questions.audit.disparity.words import groups_display
from fairness_core.questions.audit.missing.result import missing_outcomes
from fairness_core.questions.audit.overview.result import overview
from fairness_core.questions.audit.scores.result import mean_differences
from fairness_core.questions.audit.segments.result import mantel_haenszel, segment_table
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.questions.models.proxies.result import (
    feature_strengths,
    find_proxies,
    joint_strengths,
)
from fairness_core.questions.models.proxies.words import present_proxies
from fairness_core.render.fields import matrix_display
from fairness_core.scenario import Example, Model, Policy, Screening
from tests.helpers import analyze, builtin, random_loans
from tests.published import BLACK, FANNIE_MAE


@pytest.mark.parametrize(("attribute", "reference", "outcome", "group", "di", "spd"), FANNIE_MAE)
def test_fannie_mae_from_the_bundled_counts(attribute, reference, outcome, group, di, spd):
    analysis = builtin(Example(name="fannie-mae-2008"))
    roles = analysis.scenario.roles.but(
        protected=Attribute(columns=[attribute], reference=reference)
    )
    pair = next(
        pair for pair in overview(analysis.but(roles=roles)).pairs if pair.outcome.column == outcome
    )
    row = pair.audit.table().set_index("group").loc[group]
    assert (row["di"], row["spd"]) == approx((di, spd), abs=5e-5)
    assert (pair.frequencies.loc[group].sum(), pair.audit.cohort.excluded) == (row["n"], {})


def test_the_page_is_told_when_the_reference_changes_a_flag():
    audit = audit_of_outcomes(builtin(Example(name="fannie-mae-2008")).study)
    assert audit_findings(audit)[0].endswith("That is flagged for review.")
    assert f"of {BLACK} applicants" in audit_findings(audit)[0].partition("against")[0]
    assert f"With White as the reference, {BLACK} is not flagged (0.820)." in reference_findings(
        audit
    )


def test_pooling_misleads():
    cells = [("R", "upper", 6, 8), ("P", "upper", 3, 4), ("R", "lower", 1, 4), ("P", "lower", 2, 8)]
    rows = [(g, tier, y, n) for g, tier, hits, of in cells for y, n in ((1, hits), (0, of - hits))]
    roles = {"weight": "n", "protected": Attribute(columns=["g"], reference="R")}
    analysis = analyze(pd.DataFrame(rows, columns=["g", "tier", "y", "n"]), roles=roles)
    audit = audit_of_outcomes(analysis.study)
    tiers = segments(analysis.table, "tier", audit.cohort.rows)
    assert set(segment_table(audit, tiers)["di"]) == {1}
    summary = mantel_haenszel(audit, tiers).iloc[0]
    assert summary[["di_pooled", "di_within", "odds", "p_value"]].tolist() == approx(
        [5 / 7, 1, 1, 1]
    )


def test_the_standardized_mean_difference():
    analysis = analyze({"g": list("RRRPPP"), "y": [1, 0] * 3, "price": [1.0, 2, 3, 3, 5, np.nan]})
    table = mean_differences(
        audit_of_outcomes(analysis.study), analysis.table.column("price").numbers().values
    )
    assert table["smd"].tolist() == approx([0, -2 / np.sqrt(4 / 3)])


def test_missing_outcomes_bound_the_ratio():
    analysis = analyze({"g": list("RRRRPPPP"), "y": [1, 1, 1, 0, 1, 0, None, None]})
    row = missing_outcomes(analysis.study).iloc[0]
    assert row[["share", "di", "di_lowest", "di_highest"]].tolist() == approx(
        [0.5, 2 / 3, 1 / 3, 1]
    )


def test_a_proxy_is_found_even_when_it_is_not_monotonic():
    rng, rows = np.random.default_rng(0), 6000
    g, merit = rng.integers(0, 2, rows), rng.normal(size=rows)
    loans = {"g": g, "y": (merit + rng.normal(size=rows) > 0) * 1, "merit": merit}
    loans |= {
        "spread": rng.normal(size=rows) * (1 + 5 * g),
        "shifted": rng.normal(size=rows) + g / 2,
    }
    study = analyze(loans, test_size=0.3).study
    strengths = feature_strengths(study, None).set_index("feature")
    assert strengths.index.tolist() == ["spread", "shifted", "merit"]
    assert strengths.loc["shifted", "group_auc"] == approx(
        roc_auc_score(g, loans["shifted"]), abs=0.03
    )
    assert strengths.loc["merit", "outcome_auc"] == approx(
        roc_auc_score(loans["y"], merit), abs=0.03
    )
    assert joint_strengths(study, None)["auc"][0] > strengths["group_auc"].max()


@pytest.mark.parametrize("model", [Model(), Model(kind="boosted", reweigh=True)])
@pytest.mark.parametrize("categorical", [False, True])
def test_the_models_audit_matches_explore(model, categorical):
    loans = pd.DataFrame(random_loans(5, rows=900)).assign(n=[1, 2, 3] * 300)
    if categorical:
        loans[["x0", "x1", "x2"]] = "level " + loans[["x0", "x1", "x2"]].round().astype(str)
    settings = {"model": model, "penalty": 0.4, "policy": Policy(preset="equal-opportunity")}
    analysis = analyze(
        loans, roles={"weight": "n"}, test_size=0.3, screening=Screening(), **settings
    )
    pd.testing.assert_frame_equal(audit_of(analysis, "option").table(), analysis.group_table())


def test_two_way_counts_cannot_train_a_model():
    with pytest.raises(InputError, match="fnma_sf2008a_loans"):
        builtin(Example(name="fannie-mae-2008")).current.result()


def test_users_text_stays_text_in_a_table():
    labels = ["=1+1", "@cmd", "-2+3", "<img src=x>"]
    display = groups_display(
        audit_of_outcomes(analyze({"g": labels * 2, "y": [1, 1, 1, 0, 0, 0, 1, 1]}).study)
    )
    cells = [row[0] for row in csv.reader(io.StringIO(display.csv().decode("utf-8-sig")))]
    assert sorted(cells[1:]) == ["'-2+3", "'=1+1", "'@cmd", "<img src=x>"]
    assert "<img" not in display.html()
    assert b"'=x" in matrix_display("t", pd.DataFrame({"=x": [-1.5]}), "h", "g").csv()


@pytest.mark.parametrize("lower", ["", "--lower-is-better"])
def test_counting_rounded_scores_decides_as_the_scores_would(fairlend, write, lower):
    scores = [f"{at / 100:.2f}" for at in range(100)] + [
        "0.2899",
        "0.2901",
        "0.5799",
        "57.5%",
        "n/a",
    ]
    file = write(" / ".join(["g,s", *(f"A,{score}" for score in scores)]))
    for threshold in 0.07, 0.29, 0.57, 0.58:
        options = f"--protected g --score s --threshold {threshold} {lower}"
        assert fairlend.counts(file, f"{options} --score-decimals 2") == fairlend.counts(
            file, options
        )


def test_the_findings_say_how_applicants_with_no_group_fared():
    columns = {"g": ["R", "R", "P", "P", None, None, None], "y": [1, 0, 1, 1, 1, 0, None]}
    audit = audit_for_findings(
        analyze(columns | {"n": [3, 3, 3, 3, 3, 9, 9]}, roles={"weight": "n"}).study
    )
    assert audit_findings(audit)[-1] == (
        "Of the 24 applicants with an outcome, 12 (50%) have no g on record and are left out. "
        "Their rate of favorable outcomes is 25.0%, against 75.0% for the rest."
    )


@pytest.mark.parametrize(
    ("shift", "words"), [(0, "better than chance"), (2, "The strongest proxy is x")]
)
def test_noise_is_not_called_a_proxy(shift, words):
    rng = np.random.default_rng(0)
    g, y = rng.integers(0, 2, (2, 400))
    loans = {"g": g, "y": y, "x": rng.normal(size=400) + shift * g}
    assert words in present_proxies(find_proxies(analyze(loans, test_size=0.3)))[0]
    found = find_proxies(analyze(loans, test_size=0.3, audit={"joint_proxies": True}))
    ranks = rng.random((4000, 120)).argsort(axis=1)
    by_luck = (ranks[:, :60].mean(axis=1) - 59 / 2) / 60
    assert found.together["by_chance"][0] == approx(np.quantile(by_luck, 0.95), abs=0.005)


def test_another_reference_shares_the_fits_and_gives_a_fresh_starts_numbers():
    loans, last = random_loans(4), Attribute(columns=["g"], reference="2")
    first = analyze(loans, test_size=0.3, penalty=0.5)
    assert audit_of(first, "option").cohort.reference != 2
    changed = first.but(roles=first.scenario.roles.but(protected=last))
    fresh = analyze(loans, test_size=0.3, penalty=0.5, roles={"protected": last})
    assert changed.current.scorer is first.current.scorer
    for view in (
        lambda analysis: audit_of(analysis, "option").table(),
        lambda analysis: bargain(analysis).choices,
    ):
        pd.testing.assert_frame_equal(view(changed), view(fresh))
