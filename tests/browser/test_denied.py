"""A book with no outcomes for the denied, from the upload to a model package."""

import io
import re
import subprocess
import sys
import zipfile

import pandas as pd
from pytest import approx

from fairness_core import open_table, simulate
from tests.browser.driver import download
from tests.browser.screen import check_link_matches_screen, linked_scenario

CURVES = (
    "[...document.querySelector('[data-chart=frontier] .lp-plot').data].map((trace) => trace.y)"
)


def test_from_upload_to_a_model_that_gives_the_downloaded_scores(visit, tmp_path):
    simulate(1500, lender=True).to_csv(file := tmp_path / "book.csv", index=False)
    visitor = visit().open_file(file).go("Explore").type("The lender's cutoff", 0.6).settled()
    visitor.type("Lambda, typed", 1.3).settled()
    page, table = visitor.page, open_table(file)
    check_link_matches_screen(visitor, table)
    lead = page.locator("[data-show=cost]").inner_text()
    assert page.locator(".lp-lane[data-outcome='2']").count() == 2

    # The frontier and the tiles follow the denied risk before the server has heard of it.
    before, accuracy = page.evaluate(CURVES), page.locator("[data-show=accuracy]")
    at_two = accuracy.inner_text()
    visitor.hold(page.locator("#lp-risk"), 1)
    during, at_eight = page.evaluate(CURVES), accuracy.inner_text()
    assert linked_scenario(visitor).denied_risk == 2 and at_eight != at_two
    assert min(during[1]) < min(before[1]) and min(during[1]) == approx(min(before[-1]))
    visitor.release().settled()
    assert check_link_matches_screen(visitor, table).scenario.denied_risk == 8
    assert accuracy.inner_text() == at_eight

    visitor.go("Report")
    scores = pd.read_csv(download(visitor, "Scores (CSV)", tmp_path / "scores.csv"))
    zipfile.ZipFile(download(visitor, "Model package", tmp_path / "model.zip")).extractall(tmp_path)
    command = [sys.executable, "-I", "-S", tmp_path / "score.py", file]
    decided = pd.read_csv(io.BytesIO(subprocess.run(command, capture_output=True).stdout))
    assert decided["approved"].tolist() == scores["approved"].tolist()
    assert decided["score"].tolist() == approx(scores["score"].tolist(), abs=1.1e-9)

    gained = scores["cross_validated_approved"] > scores["baseline_cross_validated_approved"]
    assert re.match(rf"This approves {(gained & scores['outcome'].isna()).sum()} people", lead)
