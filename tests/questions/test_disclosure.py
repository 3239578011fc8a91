"""Try to get applicants' outcomes out of a shared page or a report, by subtracting its counts."""

import json
import re
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairness_core import Analysis, Scenario, Table, open_builtin
from fairness_core.cli import main
from fairness_core.questions.explore.sharing.words import shared_page
from fairness_core.reporting.exports import report_html
from fairness_core.scenario import File, Pin, Policy, Review, Roles

BAND = 10
SCORE = {"column": "score", "cutoff": 660}


def loans(seed, sizes):
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    income = rng.normal(-0.4 * group)
    score = 690 + 35 * income + rng.normal(0, 35, len(group))
    repaid = (rng.normal(score, 70) > 650).astype(int)
    race = np.array(["White", "Black", "Asian", "Other"])[group]
    return pd.DataFrame({"race": race, "income": income, "score": score.round(), "repaid": repaid})


def analysis_of(book, roles=None, **settings):
    usual = {
        "protected": {"columns": ["race"]},
        "outcome": {"column": "repaid", "favorable": [1], "kind": "repayment"},
        "score": SCORE,
        "features": [],
    }
    roles = Roles(**usual | (roles or {}))
    scenario = Scenario(source=File(name="book", digest=""), roles=roles, **settings)
    return Analysis(Table.from_frame(book), scenario)


def one_threshold(threshold):
    return Policy(preset="custom", shared=threshold)


def panel_of(page):
    return json.loads(re.search(rb'class="lp-data">(.*?)</script>', page)[1])


def opening_of(panel):
    position = panel["positions"][panel["opening"]["policy"]]
    return next(at for at in position["inForce"] if at["penalty"] == panel["opening"]["penalty"])


def charts_of(page):
    """Return the traces of each of a report's own charts, by the title of its vertical axis."""
    text, decoder, charts = page.decode().rpartition("</head>")[2], json.JSONDecoder(), {}
    for call in re.finditer(r'Plotly\.newPlot\(\s*"chart-[\d-]+",\s*', text):
        traces, end = decoder.raw_decode(text, call.end())
        layout, _ = decoder.raw_decode(text, text.index("{", end))
        charts[layout["yaxis"].get("title", {}).get("text")] = traces
    return charts


def on_record(tallies):
    return tallies.get("recorded", tallies["approved"])


def readings(panel):
    """Return every (counts, is it marked approximate) in a panel, by lambda and group."""
    found, groups = defaultdict(set), panel["curves"]["groups"]

    def read(penalty, approved, marks):
        for group, counts in enumerate(approved):
            found[penalty, group].add((tuple(counts), bool(marks and marks[group])))

    for stop in panel["curves"]["stops"]:
        read(stop["penalty"], [group["recorded"] for group in groups], None)
        read(stop["penalty"], np.zeros((len(groups), 3)), None)
        for at, approved in enumerate(on_record(stop)):
            read(stop["penalty"], approved, "approximate" in stop and stop["approximate"][at])
    for position in panel["positions"].values():
        for result in [*position["inForce"], position["baseline"] | {"penalty": 0}]:
            read(result["penalty"], on_record(result), result.get("approximate"))
    return found


def exact_counts(own):
    return {counts for counts, is_approximate in own if not is_approximate}


def assert_bands(counts):
    for first, second in combinations(counts, 2):
        between = np.subtract(first, second).round(4)
        assert abs(between.sum()) >= BAND or not between[:2].any(), (first, second)


def assert_no_subtraction(panel, has_lines=True):
    """Exact counts are a band apart, and the others lie on straight lines a band long."""
    for own in readings(panel).values():
        assert_bands(exact_counts(own))
        if not has_lines:  # a lottery is off the curve, and an estimated curve doubles back
            continue
        # Whatever is marked, a reader can look for the corners that the rest are drawn between.
        points = np.array(sorted({counts for counts, _ in own}, key=sum), float)
        ranks, corners, at = points.sum(axis=1), 0, 0
        while at < len(points) - 1:
            at, corners = at + straight_run(ranks[at:], points[at:]), corners + 1
        assert corners <= 2 * (ranks[-1] // BAND)


def straight_run(ranks, points):
    """Return how many points after the first lie on one line with it, to within rounding."""
    for end in range(2, len(points)):
        line = [np.interp(ranks[:end], ranks[[0, end]], own[[0, end]]) for own in points.T]
        if np.abs(np.transpose(line) - points[:end]).max() > 0.03:
            return end - 1
    return len(points) - 1


def assert_report_keeps_to_the_panels_bands(page):
    panel, charts = panel_of(page), charts_of(page)
    by_group = readings(panel)
    for at, group in enumerate(panel["curves"]["groups"]):
        counts, total = exact_counts(by_group[0, at]), np.array(group["total"])
        for curve in charts["Observed favorable rate"]:
            if curve.get("name") == group["title"]:
                sizes = np.array(curve["customdata"])
                bins = np.c_[1 - np.array(curve["y"]), curve["y"]] * sizes[:, None]
                bands = {
                    tuple(np.subtract(*pair)[:2]) for pair in combinations(sorted(counts)[::-1], 2)
                }
                assert sizes.min() >= BAND and set(map(tuple, bins.round(6))) <= bands
        (roc,) = (c for c in charts["True positive rate (TPR)"] if c.get("name") == group["title"])
        drawn = np.c_[roc["x"], roc["y"]] * total[:2]
        held = np.array([counts[:2] for counts, _ in by_group[0, at]])
        assert np.abs(drawn[:, None] - held).max(axis=-1).min(axis=1).max() < 0.1


def random_case(seed):
    """Each seed takes the next kind of score and split, with sizes and ties of its own."""
    rng = np.random.default_rng(seed)
    book = loans(seed, [rng.integers(150, 400), *rng.integers(30, 90, rng.integers(1, 4))])
    book["score"] = (book["score"] / (tie := rng.choice([1, 1, 20]))).round() * tie
    book["weight"], book["risk"] = rng.integers(1, 4, len(book)), 1320 - book["score"]
    book["repaid"] = book["repaid"].mask(rng.random(len(book)) < rng.choice([0, 0.2]))
    roles = [
        {},
        {"score": {"column": "risk", "cutoff": 660, "lower_is_better": True}},
        {"weight": "weight"},
        {"score": None, "features": ["income", "score"]},
        {"features": ["income"]},
    ][seed % 5]
    split = {"test_size": [None, 0, 0.4][seed % 3]}
    policy = rng.choice([Policy(), Policy(preset="accurate"), Policy(preset="equal-rates")])
    return analysis_of(book, roles, split=split, policy=policy)


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 5, 6, 8, 10, 11, 12])
def test_no_subtraction_in_a_shared_page_gives_less_than_a_band(seed):
    analysis = random_case(seed)
    panel = panel_of(shared_page(analysis))
    assert_no_subtraction(panel)

    names = [group["name"] for group in panel["curves"]["groups"]]
    shown = [analysis.study.cohort.groups.index(name) for name in names]
    result = analysis.current.result()
    opening, actual = opening_of(panel), (result.on_record or result).approved[shown]
    assert np.sum(opening["approved"], axis=1) == approx(actual.sum(axis=1), abs=1e-4)
    is_exact = ~np.array(opening["approximate"], bool)
    assert np.array(on_record(opening))[is_exact].tolist() == actual[is_exact].tolist()
    with_assumed = np.array(opening["approved"])[is_exact]
    assert with_assumed == approx(result.approved[shown][is_exact], abs=1e-5)
    approvals, sizes = actual.sum(axis=1), analysis.current.result().size[shown]
    assert is_exact[np.minimum(approvals, sizes - approvals) >= BAND].all()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_reports_own_charts_say_no_more_than_its_panel(seed):
    page = report_html(random_case(seed), Review())
    assert_no_subtraction(panel_of(page))
    assert_report_keeps_to_the_panels_bands(page)


@pytest.mark.parametrize("command", ["share", "report"])
def test_the_commands_write_exact_counts_that_equal_a_count_by_hand(write, tmp_path, command):
    book, path = loans(0, [844, 106, 50]), tmp_path / "page.html"
    file = write(book.drop(columns="income").to_csv(index=False))
    roles = "--protected race --outcome repaid --favorable 1 --score score --threshold 660"
    assert main([command, str(file), *roles.split(), "-o", str(path)]) == 0
    assert_no_subtraction(panel := panel_of(path.read_bytes()))

    (stop,) = panel["curves"]["stops"]
    for at, group in enumerate(panel["curves"]["groups"]):
        own, exact = book[book["race"] == group["name"]], set()
        for threshold, approved, marks in zip(
            *map(stop.get, ("thresholds", "approved", "approximate")), strict=True
        ):
            by_hand = np.bincount(own["repaid"][own["score"] >= threshold], minlength=3)
            assert abs(sum(approved[at]) - by_hand.sum()) < 2 * BAND
            if not marks[at]:
                assert approved[at] == by_hand.tolist()
                exact.add(tuple(by_hand))
        assert len(exact) >= 4
        assert np.diff(sorted(exact), axis=0)[:, :2].min() >= 1  # no band's outcomes are all alike


def test_the_shared_case_isolates_nobody(shared):
    book = pd.read_csv(shared / "data/cases-0.2/shared_outcomes.csv")
    panel = panel_of(shared_page(analysis_of(book)))
    assert_no_subtraction(panel)
    assert opening_of(panel)["approved"] == [[4, 26, 0], [10, 54, 0], [120, 473, 0]]


def test_trading_two_applicants_outcomes_within_a_band_changes_no_threshold_count():
    book = loans(1, [400, 60])
    before = panel_of(shared_page(analysis_of(book)))["curves"]
    (stop,) = before["stops"]
    knots = [
        at
        for at, marks in zip(stop["thresholds"], stop["approximate"], strict=True)
        if not marks[0]
    ]
    black = book[book["race"] == "Black"]
    for _, band in black.groupby(np.searchsorted(knots, black["score"], "right")):
        book.loc[band.index, "repaid"] = np.roll(band["repaid"], 1)
    assert (book["repaid"] != loans(1, [400, 60])["repaid"]).sum() > 10
    after = panel_of(shared_page(analysis_of(book)))["curves"]
    assert after["stops"][0]["approved"] == stop["approved"]
    assert after["charts"]["roc"] == before["charts"]["roc"]


def test_a_preset_does_not_point_at_the_applicant_on_whom_the_search_stopped():
    book = loans(2, [400, 70])
    book["score"] += np.random.default_rng(0).random(len(book))
    panel = panel_of(shared_page(analysis_of(book, split={"test_size": 0})))
    for key, position in panel["positions"].items():
        (result,) = position["inForce"]
        assert not {steps[0]["threshold"] for steps in result["steps"]} & set(book["score"])
        if key not in ("start", "equal-rates"):
            assert all(round(sum(counts)) % 3 == 0 for counts in result["approved"])


def test_no_outcome_is_exact_at_a_lambda_that_was_not_saved():
    analysis = analysis_of(loans(3, [300, 60]), {"features": ["income"]}, split={"test_size": 0})
    panel = panel_of(shared_page(analysis))
    assert all(len(exact_counts(own)) == 2 for (at, _), own in readings(panel).items() if at)
    path = panel["positions"]["start"]["inForce"]
    assert len(path) > 5
    for result in path:
        actual = analysis.but(penalty=result["penalty"]).current.result()
        assert np.sum(result["approved"], axis=1) == approx(actual.approvals, abs=1e-4)
        assert np.abs(result["approved"] - actual.approved).max() < BAND / 2


def test_a_what_if_beside_the_baseline_is_exact_in_a_page_and_withheld_in_a_report():
    book = loans(4, [300, 80])
    book.loc[book["score"].between(655, 659), "score"] = 650
    book.loc[book.index[book["race"] == "Black"][0], "score"] = 657
    analysis = analysis_of(book, policy=one_threshold(655))

    assert_no_subtraction(panel := panel_of(shared_page(analysis)))
    assert opening_of(panel)["approved"] == analysis.current.result().approved.tolist()
    assert panel["positions"]["start"]["baseline"]["approximate"][0]

    analysis = analysis.but(audit={"subject": "option"})
    review = Review(pins=[Pin(name="Looser", scenario=analysis.scenario)], recommended="Looser")
    assert_no_subtraction(panel := panel_of(page := report_html(analysis, review)))
    assert all(opening_of(panel)["approximate"])
    tables = dict(re.findall(r'aria-label="([^"]+)"><table(.*?)</table>', page.decode()))
    assert "TPR" in tables["Groups"] and "TPR" not in tables["Groups, in the closer look"]
    row = tables["Options"].partition("Looser")[2]
    profit = analysis.current.result().profit(analysis.scenario.payoffs)
    assert "withheld" in row and f"{profit:,.0f}" not in row


def test_a_rule_that_is_drawn_by_lot_gives_nobody_away():
    book = loans(5, [300, 80])
    close = np.sort(book["score"][book["race"] == "Black"])[[38, 41]]
    steps = [
        {"threshold": close[0], "probability": 0.137},
        {"threshold": close[1], "probability": 0.863},
    ]
    policy = Policy(preset="custom", rules=[{"group": "Black", "steps": steps}])
    analysis = analysis_of(book, policy=policy, model={"criterion": "equalized-odds"})
    assert_no_subtraction(panel := panel_of(shared_page(analysis)), has_lines=False)
    assert opening_of(panel)["approximate"] == [1, 0]


def test_estimated_groups_have_bands_of_their_own_members():
    book = loans(6, [700, 120])
    black = np.where(book["race"] == "Black", 0.9, 0.02)
    book = book.assign(black=black, white=1 - black)
    clues = {"probabilities": [("Black", "black"), ("White", "white")]}
    analysis = analysis_of(book, {"protected": {"columns": ["black", "white"], "clues": clues}})
    assert_no_subtraction(panel := panel_of(shared_page(analysis)), has_lines=False)
    assert opening_of(panel)["approved"] == approx(analysis.current.result().approved, abs=1e-5)


def test_a_group_with_less_than_a_band_of_judged_applicants_is_left_out():
    analysis = analysis_of(loans(7, [300, 200, 31]), split={"test_size": 0.1})
    assert analysis.study.compared.all() and analysis.study.judged().sizes[0].sum() < BAND
    curves = panel_of(shared_page(analysis))["curves"]
    assert [group["name"] for group in curves["groups"]] == ["Black", "White"]
    assert None not in curves["charts"]["frontier"]["data"][0]["x"]


def test_built_in_data_is_exact_everywhere():
    scenario = Scenario().with_setting("source.size", 400).but(split={"test_size": 0})
    panel = panel_of(shared_page(Analysis(open_builtin(scenario.source), scenario)))
    assert not any(marked for own in readings(panel).values() for _, marked in own)
