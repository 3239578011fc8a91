"""Made-up applicants with the scores and decisions that an option gives them, to test a port."""

from typing import Any

import numpy as np
import polars as pl

from fairness_core.base.arrays import defined
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.table import Origin, Table
from fairness_core.files.values import Categories, Feature
from fairness_core.inspection.column_kinds import feature_of
from fairness_core.inspection.odd_values import is_usual_code, odd_values
from fairness_core.questions.explore.formula.handover import decide_new_file
from fairness_core.scenario import Reading

_ROWS = 60
_BLANK_SHARE = 0.1


def sample_rows(evaluation: Evaluation) -> list[dict[str, Any]]:
    """Draw each column on its own, so that no row is a real applicant's, and decide the rows."""
    study, rng = evaluation.study, np.random.default_rng(0)
    features = evaluation.model.features if evaluation.uses_features else []
    names = [study.roles.score.column] if study.roles.score else []
    names += study.roles.protected.columns if len(set(evaluation.rule())) > 1 else ()
    columns = {name: _drawn(feature_of(study.table, name), rng, False) for name in names}
    columns |= {feature.name: _drawn(feature, rng, True) for feature in features}
    table = Table(
        pl.LazyFrame(columns), Origin("test rows", reading=Reading(decimal="."), is_built_in=True)
    )
    decided = decide_new_file(evaluation, table)
    return [
        {
            "row": {name: values[at] for name, values in columns.items()},
            "score": defined(decided.scores[at]),
            "approved": defined(decided.approved[at]),
        }
        for at in range(_ROWS)
    ]


def _drawn(feature: Feature, rng: np.random.Generator, with_odd_values: bool) -> list[Any]:
    """Draw a column's values, and then put in blanks, its codes or a category that it never had."""
    if isinstance(feature, Categories):
        values: list[Any] = rng.choice(feature.labels or [""], _ROWS).tolist()
        odd: list[Any] = ["never seen"]
    else:
        kinds = odd_values(feature.values)
        ordinary = feature.values[kinds.ordinary(feature.values)]
        low, high = np.quantile(ordinary, [0.05, 0.95]) if len(ordinary) else (0, 1)
        values = [float(f"{value:.3g}") for value in rng.uniform(low, high, _ROWS)]
        odd = [code for code in kinds.codes.tolist() if is_usual_code(code)]
    if with_odd_values:
        odd += [None] * round(_BLANK_SHARE * _ROWS)
        for at, value in zip(rng.permutation(_ROWS), odd, strict=False):
            values[at] = value
    return values
