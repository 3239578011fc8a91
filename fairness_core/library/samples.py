"""Loans to try the library on."""

import pandas as pd

from fairness_core.data.examples import open_builtin
from fairness_core.data.simulator import WITH_A_LENDER
from fairness_core.scenario import Simulation


def simulate(
    size: int = 5_000, seed: int = 1, *, lender: bool = False, truth: bool = False
) -> pd.DataFrame:
    """Made-up applicants in groups A and B, as the dashboard opens with.

    Parameters
    ----------
    size : int
        How many, from 100.
    seed : int
    lender : bool
        Add a `lender_score` and a `decision`, and leave `repaid` blank for the denied.
    truth : bool
        With a lender, add `truly_repaid`, which says what every applicant would have done.

    Examples
    --------
    >>> len(simulate(200))
    200
    """
    settings = (WITH_A_LENDER if lender else Simulation()).but(size=size, seed=seed)
    return open_builtin(settings.but(shows_truth=truth)).frame.collect().to_pandas()
