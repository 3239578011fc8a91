"""An option as the fields of `model.json`, which `score.py` reads. See docs/models.md."""

import re
from typing import Any

import numpy as np

from fairness_core.base.arrays import Floats
from fairness_core.base.errors import InputError, quoted
from fairness_core.data.groups import attribute_parts, cuts_by_column
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.cells import label_key
from fairness_core.files.columns import Column
from fairness_core.files.values import Categories, Feature, Value
from fairness_core.measure.counts import steps_fields
from fairness_core.models.fitted import Fitted, LinearSum, TreeSum
from fairness_core.models.imputation import Imputer, NumberImputer
from fairness_core.models.tree_export import nested_trees

Fields = dict[str, Any]
_MOST_TEXTS = 200  # of a column of numbers, that are spelled out for the scorer


def model_fields(name: str, evaluation: Evaluation) -> Fields:
    """Describe how an option reads a row, scores it and decides it."""
    table, score = evaluation.study.table, evaluation.study.roles.score
    fields: Fields = {
        "format": 1,
        "name": name,
        "kind": evaluation.option.model.kind if evaluation.uses_features else None,
        "rule": _rule(evaluation),
        "lenders_score": score and _number(table.column(score.column)),
        "correction": None,
        "features": [],
        "intercept": 0.0,
        "terms": [],
        "trees": [],
    }
    if not evaluation.uses_features:
        return fields
    fitted = evaluation.model.fitted(evaluation.penalty)
    fields["features"] = [
        _category(feature)
        if isinstance(feature, Categories)
        else _number(table.column(feature.name), imputer)
        for feature, imputer in zip(fitted.features, fitted.sum.imputers, strict=True)
    ]
    if repair := fitted.repair:
        parts = ("is_probability", "unit", "slope", "shift")
        fields["correction"] = {part: getattr(repair, part) for part in parts}
    if isinstance(trees := fitted.sum, TreeSum):
        nested = nested_trees(trees.booster, trees.count, trees.inputs, fitted.features)
        return fields | {"trees": nested}
    return fields | _linear(fitted, trees)


def _rule(evaluation: Evaluation) -> Fields:
    """Describe the thresholds, and how to find a row's group if they differ by group."""
    study, rule = evaluation.study, evaluation.rule()
    fields: Fields = {
        "lower_is_better": study.cohort.lower_is_better,
        "everyone_else": steps_fields(rule[0]),
        "by_group": {},
        "group_columns": [],
    }
    if len(set(rule)) == 1:
        return fields
    table, attribute = study.table, study.roles.protected
    columns = zip(
        cuts_by_column(table, attribute).items(), attribute_parts(table, attribute), strict=True
    )
    return fields | {
        "everyone_else": steps_fields(((evaluation.shared_threshold(), 1.0),)),
        "by_group": dict(zip(study.cohort.groups, map(steps_fields, rule), strict=True)),
        "group_columns": [
            _number(table.column(name)) | {"cuts": sorted(set(cuts)), "bands": groups.labels}
            if cuts
            else _category(groups)
            for (name, cuts), groups in columns
        ],
    }


def _category(feature: Categories) -> Fields:
    """List each spelling of a category. Any other value is read as a blank."""
    keys = [*feature.spellings, *map(label_key, feature.labels), "true", "false", "1", "0"]
    labels = {label_key(label): label for label in feature.labels}
    labels |= {key: label for key in keys if (label := feature.label_for(key)) in feature.labels}
    return {"name": feature.name, "categories": labels}


def _number(column: Column, imputer: Imputer | None = None) -> Fields:
    """Say what each text in a column of numbers stands for, and which numbers count as blank."""
    texts: dict[str, float | None] = dict.fromkeys(sorted({"none", *column.conventions.missing}))
    written = column.written_numbers()
    if len(written) > _MOST_TEXTS:  # the scorer itself reads those like "$1,200"
        written = {text: number for text, number in written.items() if not _is_simple(text)}
    if len(written) > _MOST_TEXTS:
        raise InputError(
            f"{quoted(column.name)} is written in too many ways for a short scorer to read, "
            f"such as {quoted(min(written))}. Write it as plain numbers."
        )
    texts |= {label_key(text): number for text, number in written.items()}
    codes, ranges = imputer.new_codes() if isinstance(imputer, NumberImputer) else ([], [])
    return {
        "name": column.name,
        "texts": texts,
        "thousands_mark": "." if column.decimal_mark() == "," else ",",
        "blank_numbers": sorted({*column.conventions.fillers, *codes}),
        "blank_ranges": ranges,
    }


def _is_simple(text: str) -> bool:
    return re.fullmatch(r"[-+\d.,\s$€£¥₹%']*\d[\d.,\s$€£¥₹%']*", text) is not None


def _linear(fitted: Fitted, linear: LinearSum) -> Fields:
    """Tabulate what each value adds, by asking the model itself about one value of each kind."""

    def adds(at: int, values: list[Value]) -> list[float]:
        features = [feature.holding([None] * len(values)) for feature in fitted.features]
        features[at] = fitted.features[at].holding(values)
        return linear.contributions(features, np.arange(len(values)))[:, at].tolist()

    def term(at: int, feature: Feature, imputer: Imputer) -> Fields:
        blank = {"blank": adds(at, [None])[0]}
        if not isinstance(imputer, NumberImputer):
            assert isinstance(feature, Categories)
            labels = feature.labels
            return blank | {"by_category": dict(zip(labels, adds(at, [*labels]), strict=True))}
        edges, codes = linear.encoding.edges(at).tolist(), imputer.odd.codes.tolist()
        inside = [_not_a_code(value, codes) for value in _inside(np.array(edges), imputer)]
        slopes = linear.slope(at) * imputer.odd.ordinary(np.array(inside))
        return blank | {
            "codes": [{"value": code, "adds": adds(at, [code])[0]} for code in codes],
            "edges": edges,
            "ranges": [
                {"adds": added - slope * value, "each_unit": slope}
                for added, slope, value in zip(
                    adds(at, [*inside]), slopes.tolist(), inside, strict=True
                )
            ],
        }

    described = enumerate(zip(fitted.features, linear.imputers, strict=True))
    terms = [term(at, *feature) for at, feature in described]
    return {"intercept": float(linear.coefficients[0]), "terms": terms}


def _inside(edges: Floats, imputer: NumberImputer) -> list[float]:
    """Return a value in each range. The typical one stands for its own, which keeps sums exact."""
    values = np.r_[edges[:1] - 1 - np.abs(edges[:1]), edges] if len(edges) else np.zeros(1)
    values[np.searchsorted(edges, imputer.typical, "right")] = imputer.typical
    return values.tolist()


def _not_a_code(value: float, codes: list[float]) -> float:
    return float(np.nextafter(value, np.inf)) if value in codes else value
