"""One option is one rule: the package, the scores file and the pages decide alike."""

import io
import json
import re
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pytest import approx

from fairness_core import Review, Score, frontier
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.questions.audit.audit_choices import audit_of
from fairness_core.questions.compare.alternatives.result import search_alternatives
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.deeper.individuals.result import matched_on, neighborhood
from fairness_core.questions.deeper.individuals.words import pair_display
from fairness_core.questions.explore.formula.result import write_out
from fairness_core.questions.explore.formula.words import how_to_use
from fairness_core.questions.models.reasons.result import explain_row
from fairness_core.render.parts import parts_as_text
from fairness_core.reporting.document import build_document
from fairness_core.reporting.exports import decisions_csv
from fairness_core.reporting.package import model_zip
from fairness_core.reporting.package.model_file import model_fields
from fairness_core.scenario import Pin
from tests.helpers import ROOT, analyze, lenders_book
from tests.models.books import KINDS

SCORER = runpy.run_path(str(ROOT / "fairness_core/reporting/package/score.py"))
HOSTILE = ["=cmd|' /C calc'!A0", 'in"come, \\ <b>x</b>', "__import__('os') 年"]
SCORES = {
    "none": None,
    "points": Score(column="points", cutoff=660),
    "risk": Score(column="risk", cutoff=0.4, lower_is_better=True),
}


def untidy_loans(seed=0, rows=500):
    """Features with blanks, codes, rare categories and numbers as people write them."""
    rng = np.random.default_rng(seed)
    g, (x, z, luck) = rng.integers(0, 2, rows), rng.normal(size=(3, rows))
    kind = rng.choice(
        ["Car", "car ", "5", "home", "boat", ""], rows, p=[0.3, 0.1, 0.2, 0.3, 0.002, 0.098]
    )
    merit = x + z + g + 0.5 * (kind == "home")
    fico = np.select(
        [rng.random(rows) < 0.05, rng.random(rows) < 0.05], [9999, np.nan], (680 + 40 * z).round()
    )
    return pd.DataFrame(
        {
            "g": g,
            "y": np.where(merit < -1, np.nan, merit + luck > 0),
            "points": (650 + 30 * merit).round(),
            "risk": (1 / (1 + np.exp(merit))).round(3),
            "n": rng.integers(1, 4, rows),
            HOSTILE[0]: fico,
            HOSTILE[1]: [f"${income:,.0f}" for income in 60_000 + 9_000 * (x + g)],
            HOSTILE[2]: kind,
        }
    )


def scores_file(analysis):
    return pd.read_csv(io.BytesIO(decisions_csv(analysis, Review())))


@settings(max_examples=24, phases=[Phase.generate])
@given(
    st.integers(0, 99),
    st.sampled_from(KINDS),
    st.sampled_from([*SCORES]),
    st.sampled_from([None, 0, 0.3]),
    st.sampled_from([None, "n"]),
    st.sampled_from(["start", "equal-rates"]),
)
def test_the_exported_model_gives_the_exported_decisions(
    seed, kind, score, test_size, weight, preset
):
    loans = untidy_loans(seed, 300)
    roles = {"score": SCORES[score], "features": HOSTILE, "weight": weight}
    option = {
        "model": {"kind": kind},
        "penalty": 0.3 * (seed % 4 > 0),
        "policy": {"preset": preset},
    }
    analysis = analyze(loans, roles=roles, test_size=test_size, **option)
    model, exported = (
        json.loads(json.dumps(model_fields("", analysis.current))),
        scores_file(analysis),
    )
    rows = loans.iloc[exported["row"] - 1].astype(object).fillna("").to_dict("records")
    scores, approved = zip(*(SCORER["decide"](model, row) for row in rows), strict=True)
    assert scores == approx(exported["score"].tolist(), abs=1.1e-9)
    assert list(approved) == exported["approved"].tolist()

    named = audit_of(analysis, "option", by_name=True)
    by_row = exported.set_index(exported["row"] - 1).loc[named.cohort.file_rows]
    assert named.cohort.score.tolist() == approx(by_row["score"].tolist(), abs=1.1e-9)
    assert named.approved.tolist() == by_row["approved"].tolist()


@pytest.mark.parametrize(("kind", "score"), [*zip(KINDS, SCORES, strict=True), ("boosted", "none")])
def test_the_package_runs_in_a_clean_interpreter(kind, score, tmp_path):
    loans, file = untidy_loans(), tmp_path / "loans.csv"
    loans.to_csv(file, index=False)
    roles = {"score": SCORES[score], "features": HOSTILE}
    analysis = analyze(loans, roles=roles, test_size=0.3, model={"kind": kind}, penalty=0.3)
    zipfile.ZipFile(io.BytesIO(model_zip(analysis, Review()))).extractall(tmp_path)

    def scorer(argument):
        command = [sys.executable, "-I", "-S", tmp_path / "score.py", argument]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert scorer("--test") == "All 60 test rows match.\n"
    exported = scores_file(analysis).set_index("row")
    decided = pd.read_csv(io.StringIO(scorer(file))).set_index("row").loc[exported.index]
    assert decided["approved"].tolist() == exported["approved"].tolist()
    card = (tmp_path / "model_card.html").read_text("utf-8")
    assert "&lt;b&gt;x" in card and "<b>x" not in card
    made_up = pd.DataFrame(
        case["row"] for case in json.loads((tmp_path / "test_rows.json").read_text())
    )
    assert made_up[HOSTILE[0]].isna().any() and 9999 in made_up[HOSTILE[0]].tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_the_package_reads_new_values_as_apply_to_does(kind, fairlend, write, tmp_path):
    old = untidy_loans().drop(columns=["points", "risk", "n"])
    new = untidy_loans(1, 40)
    new[HOSTILE[0]] = [0, -9, 999, 1e6, 8888, np.nan, 9999, 300] * 5
    new[HOSTILE[2]] = ["CAR", "plane", "5.0", "N/A"] * 10
    file, later = write(old.to_csv(index=False)), write(new.to_csv(index=False), "new.csv")
    options = f"--protected g --outcome y --favorable 1 --model {kind} --test-size 0"
    assert fairlend.run("report", file, f"{options} -o {tmp_path}/model.zip")[0] == 0
    assert (
        fairlend.run("report", file, f"{options} --apply-to {later} -o {tmp_path}/out.csv")[0] == 0
    )
    model = json.loads(zipfile.ZipFile(tmp_path / "model.zip").read("model.json"))
    rows = pd.read_csv(later, dtype=str, keep_default_na=False).to_dict("records")
    scores = [SCORER["score"](model, row) for row in rows]
    assert scores == approx(pd.read_csv(tmp_path / "out.csv")["score"].tolist(), abs=1.1e-9)


def test_counts_beside_thresholds_on_the_lenders_score_are_a_count_by_hand():
    loans = lenders_book().dropna()
    roles = {"protected": "race", "outcome": "repaid", "favorable": "yes", "features": []}
    found = frontier(loans, **roles, score="credit_score", threshold=660, max_gaps=[0.02])
    (point,) = found.to_dict()["thresholds"]
    cutoffs = loans["race"].map(
        {group: steps[0]["threshold"] for group, steps in point["rule"].items()}
    )
    approved = loans["credit_score"] >= cutoffs
    assert point["approval_rate"] == approx(approved.mean())
    assert point["gap"] == approx(np.ptp(approved.groupby(loans["race"]).mean()))

    renamed = loans.assign(
        g=loans["race"], y=1 * (loans["repaid"] == "yes"), s=loans["credit_score"]
    )
    score = {"score": Score(column="s", cutoff=660)}
    analysis = analyze(
        renamed[["g", "y", "s"]], roles=score, test_size=None, policy={"preset": "accurate"}
    )
    cutoffs = renamed["g"].map(
        dict(
            zip(["Black", "White"], [steps[0][0] for steps in analysis.current.rule()], strict=True)
        )
    )
    by_hand = (renamed["s"] >= cutoffs).groupby(renamed["g"]).sum()
    assert analysis.group_table()["approved"].tolist() == by_hand.tolist()


def test_an_applicant_has_one_score_on_both_tabs_of_individuals():
    analysis = analyze(untidy_loans(), roles={"features": HOSTILE}, test_size=None, penalty=0.3)
    audit = audit_of(analysis, "option", by_name=True)
    near = neighborhood(audit, analysis.study, tuple(HOSTILE))
    in_cohort = analysis.study.cohort.file_rows.searchsorted(near.cohort.file_rows[:5])
    explained = [explain_row(analysis.current, at).score for at in in_cohort]
    assert near.cohort.score[:5].tolist() == approx(explained)


def test_look_alikes_show_the_lenders_score_and_match_on_it():
    loans = lenders_book().assign(
        g=lambda loans: loans["race"], y=lambda loans: 1 * (loans["repaid"] == "yes")
    )
    roles = {"score": Score(column="credit_score", cutoff=660), "features": ["income"]}
    analysis = analyze(
        loans, roles=roles | {"decision": {"column": "decision", "approved": "Approved"}}
    )
    audit = audit_of(analysis, "decisions", by_name=True)
    for names, widest in (matched_on(analysis), 5), (["income"], np.inf):
        near = neighborhood(audit, analysis.study, tuple(names))
        first = near.look_alikes().iloc[0]
        shown = pair_display(near, int(first["first"]), int(first["second"]), "").frame.set_index(
            "name"
        )
        scores = pd.to_numeric(shown.loc["credit_score"], errors="coerce").fillna(0)
        assert np.ptp(scores) <= widest


def test_dropped_proxies_are_the_named_ones_in_every_fold():
    rng = np.random.default_rng(0)
    g = rng.integers(0, 2, 600)
    loans = {f"x{at}": rng.normal(size=600) + 0.3 * g for at in range(4)}
    loans |= {"g": g, "y": 1 * (2 * loans["x0"] + loans["x1"] + rng.normal(size=600) > 0)}
    points = compare_fixes(analysis := analyze(loans, test_size=None)).frontier.points
    for point in points.query("method == 'dropping'").itertuples():
        left = [name for name in loans if name[0] == "x" and name not in point.setting]
        without = Evaluation(analysis.study, analysis.baseline.option.but(features=left))
        assert point.accuracy == approx(without.result().accuracy, abs=0.002)


def test_page_one_gives_a_recommended_alternative_one_cost():
    loans = untidy_loans(rows=1500)
    analysis = analyze(
        loans, roles={"features": HOSTILE[:2]}, test_size=None, target={"accepted_loss": 0.1}
    )
    chosen = search_alternatives(analysis).judged["option"][1]
    review = Review().pinned(Pin(name="It", scenario=analysis.scenario.with_option(chosen)))
    page = " ".join(
        parts_as_text(build_document(analysis, review.recommending("It")).sections[0].parts)
    )
    costs = re.findall(r"(?i)(?:costs|gains) [\d.]+ points of accuracy", page)
    card = zipfile.ZipFile(io.BytesIO(model_zip(analysis, review.recommending("It"))))
    verdict = f"its verdict is: {search_alternatives(analysis).verdict}"
    assert verdict in card.read("model_card.html").decode()
    assert len(costs) == 3 and len(set(map(str.lower, costs))) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_corrected_probability_is_still_a_probability(kind):
    rng = np.random.default_rng(0)
    g = rng.integers(0, 2, 20_000)
    x, z = rng.normal(size=20_000) + 1.5 * g, rng.normal(size=20_000)
    risk = 1 / (1 + np.exp(1.8 + 0.8 * x + 0.6 * z))
    loans = {"g": g, "x": x, "z": z, "risk": risk, "y": 1 * (rng.random(20_000) > risk)}
    roles = {"score": Score(column="risk", cutoff=0.12, lower_is_better=True)}
    analysis = analyze(loans, roles=roles, model={"kind": kind})
    path = analysis.penalty_frontier()
    analysis = analysis.but(
        penalty=path["lambda"][(path["gap"] - path["gap"][0] / 2).abs().idxmin()]
    )
    rows = scores_file(analysis)
    by_fifth = rows.assign(bad=1 - loans["y"]).groupby(pd.qcut(rows["score"], 5), observed=True)
    assert by_fifth["score"].mean().tolist() == approx(by_fifth["bad"].mean().tolist(), abs=0.025)
    assert rows["score"].mean() == approx(risk.mean(), abs=0.002)

    # The correction, used as it was before there was any recalibration, decides the same.
    fitted = analysis.current.model.fitted(analysis.current.penalty)
    moved = fitted.repair.unit * fitted.sum.totals(
        analysis.current.model.features, np.arange(20_000)
    ).round(9)
    threshold = float(
        re.search(r"The threshold is ([\d.]+)", how_to_use(write_out(analysis.current)))[1]
    )
    assert (risk / (risk + (1 - risk) * np.exp(-moved)) <= threshold).tolist() == (
        rows["approved"] == 1
    ).tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("score", ["none", "points"])
def test_no_term_rests_on_one_applicant(kind, score):
    loans = untidy_loans(rows=1500).assign(
        flag=0.0, size=np.random.default_rng(0).normal(size=1500)
    )
    lone = loans.index[(loans["y"] == 1) & (loans["points"].between(661, 665))][0]
    loans.loc[lone, ["y", "flag", "size", HOSTILE[2]]] = [0, 1, np.nan, "yacht"]
    roles = {"score": SCORES[score], "features": [*HOSTILE, "flag", "size"]}
    current = analyze(loans, roles=roles, model={"kind": kind}, penalty=0.3).current
    model, row = model_fields("", current), loans.loc[lone].fillna("").to_dict()
    typical = current.model.fitted(0.3).sum.imputers[-1].typical
    ordinary = row | {"flag": 0, "size": typical, HOSTILE[2]: ""}
    assert SCORER["score"](model, row) == SCORER["score"](model, ordinary)
