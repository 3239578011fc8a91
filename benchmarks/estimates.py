"""Estimated groups: the time against surgeo, and how far each estimate is from the truth."""

import numpy as np
import pandas as pd
import polars as pl
from surgeo import SurgeoModel

from benchmarks.measuring import Run, heading, ratio, ratio_heading, row, timed
from benchmarks.named_books import APPLICANTS, BLACK, LENDERS, named_book, true_di
from fairness_core import audit
from fairness_core.data import census

BOOKS, SIZE = 100, 200_000
ROLES = {"surname": "surname", "zip": "zip", "decision": "approved", "approved": 1}


def probabilities(book: pd.DataFrame) -> np.ndarray:
    """Reading the tables is counted, as it is for the peer."""
    census.surnames.cache_clear()
    census.areas.cache_clear()
    surnames, codes = (pl.from_pandas(book[name]) for name in ("surname", "zip"))
    return census.probabilities(*census.entries(surnames, codes))


def speed(seed: int) -> None:
    book = named_book(1_000_000, seed).to_pandas()
    theirs, found = timed(lambda: SurgeoModel().get_probabilities(book["surname"], book["zip"]))
    ours, own = timed(lambda: probabilities(book))
    agreement = found["black"].corr(pd.Series(own[BLACK]))
    assert agreement > 0.95
    ratio_heading()
    answers = f"correlation {agreement:.3f}; its ZIP table is from 2010"
    ratio("BISG, 1M rows", "surgeo", (theirs, ours), 10, answers)


def accuracy(seed: int, lender: str, applicants: str, books: int) -> None:
    found = []
    for at in range(books):
        book = named_book(SIZE, (seed, at), lender, applicants)
        truths = {"truth": true_di(book), "expected": true_di(book, "chance")}
        found.append(audit(book, **ROLES).table().iloc[BLACK].to_dict() | truths)
    frame = pd.DataFrame(found)
    misses = frame[["di", "di_weighted", "di_threshold"]].sub(frame["truth"], axis=0)
    covered = (
        frame[one].between(frame["di_low"], frame["di_high"]) for one in ("expected", "truth")
    )
    row(
        lender,
        applicants,
        f"{frame['truth'].mean():.3f}",
        *(f"{miss:+.3f}" for miss in misses.mean()),
        f"{misses['di'].abs().max():.3f}",
        *(f"{one.mean():.0%}" for one in covered),
    )


def run(run: Run) -> None:
    speed(run.seed)
    print()
    heading(
        *("Approval depends on", "Applicants", "True DI", "Ours", "Weighted", "80% rule"),
        *("Our largest miss", "Covers the lender's DI", "Covers the book's"),
    )
    for lender in LENDERS:
        accuracy(run.seed, lender, "typical", BOOKS)
    for applicants in list(APPLICANTS)[1:]:
        for lender in "race", "place, a step", "both":
            accuracy(run.seed, lender, applicants, BOOKS // 5)
