"""LightGBM on a cohort's features, with trees kept small so that small files are not overfitted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints
from fairness_core.base.errors import InputError
from fairness_core.base.parallel import cores
from fairness_core.files.values import Feature
from fairness_core.models.imputation import fewest_behind_a_term
from fairness_core.models.tree_inputs import TreeInputs

if TYPE_CHECKING:
    from lightgbm import Booster

_CELLS_WORTH_THREADS = 100_000
_QUICK_TREES = 60


def new_booster(
    features: Sequence[Feature],
    rows: Ints,
    target: Bools | None,
    weight: Floats | None,
    directions: Sequence[int] = (),
    hessian: float = 0.25,
) -> tuple["Booster", TreeInputs]:
    """Return a booster with no trees yet, and the inputs that it takes.

    With no `target`, each tree must be given its gradients. `directions` keeps each feature
    rising (1), falling (-1) or free (0). `hessian` is the most that one applicant adds to a leaf's.
    """
    try:
        import lightgbm  # slow to import
    except OSError as error:
        raise InputError(
            "Boosted trees need the OpenMP library, which this computer lacks. Install it with "
            '"brew install libomp" on macOS, or as the package libgomp1 on Linux.'
        ) from error

    inputs = TreeInputs.learn(features, rows, weight)
    columns = range(len(inputs.owners))
    constraints = [*directions, *[0] * (len(columns) - len(directions))]
    applicants = len(rows) if weight is None else weight.sum()
    fewest = int(np.clip(applicants // 50, 1, 20))
    settings = {
        "objective": "none" if target is None else "binary",
        "num_leaves": int(np.clip(applicants // 700, 4, 15)),
        "lambda_l2": 1.0,
        "max_cat_to_onehot": 64,  # splitting many categories into two sets at once overfits
        # A row may stand for many applicants, so a leaf's size is held by its Hessian.
        "min_data_in_leaf": 0,
        "min_sum_hessian_in_leaf": fewest_behind_a_term(applicants) * hessian,
        "min_data_in_bin": 1,
        "min_data_per_group": max(round(2 * fewest * len(rows) / applicants), 1),
        "monotone_constraints": constraints if any(directions) else None,
        "feature_pre_filter": False,
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": threads_for(len(rows) * len(features)),
        "metric": "none",
        "verbosity": -1,
    }
    data = lightgbm.Dataset(
        inputs.matrix(features, rows),
        target,
        weight=weight,
        categorical_feature=list(filter(inputs.is_categorical, columns)),
        params=settings,
    )
    booster = lightgbm.Booster(settings, data)
    if not any(map(data.feature_num_bin, columns)):
        raise InputError("Trees need a feature that varies among the training rows.", "features")
    return booster, inputs


def threads_for(cells: int) -> int:
    """Return how many threads suit a job of this many rows times features, or times trees."""
    return cores() if cells > _CELLS_WORTH_THREADS else 1


def tree_sums(booster: "Booster", values: Floats, start: int, stop: int) -> Floats:
    """Sum the trees from `start` to before `stop`, for each row of `values`."""
    if stop <= start or not len(values):  # LightGBM would take 0 trees to mean all of them
        return np.zeros(len(values))
    threads = threads_for(len(values) * (stop - start))
    return np.asarray(booster.predict(values, start, stop - start, True, num_threads=threads))


def shapley_values(booster: "Booster", values: Floats, count: int) -> Floats:
    """Divide the first `count` trees' sum among the columns for each row, by LightGBM's SHAP."""
    if not count or not len(values):
        return np.zeros(values.shape)
    # LightGBM aborts the process if a booster is asked this again after growing, so ask a copy.
    copy = type(booster)(model_str=booster.model_to_string(count))
    shares = copy.predict(values, pred_contrib=True, num_threads=cores())
    return np.asarray(shares)[:, :-1]


def training_sums(booster: "Booster") -> Floats:
    """Return the sum of all trees so far for each training row, which the booster already knows."""
    seen = []

    def keep(sums: np.ndarray, _: object) -> tuple[str, float, bool]:
        seen.append(sums.copy())
        return "", 0.0, False

    booster.reset_parameter({"objective": "none"})  # so that they are sums, and not probabilities
    booster.eval_train(keep)
    return seen[0]


def fitted_log_odds(
    features: Sequence[Feature], rows: Ints, target: Bools, weight: Floats, others: Ints
) -> Floats:
    """Fit a few trees to `target` on some `rows`, and return their log-odds for `others`."""
    booster, inputs = new_booster(features, rows, target, weight)
    for _ in range(_QUICK_TREES):
        booster.update()
    return tree_sums(booster, inputs.matrix(features, others), 0, booster.current_iteration())
