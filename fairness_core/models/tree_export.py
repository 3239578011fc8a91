"""Trees in LightGBM's text format, rewritten to take a file's own values.

The trees were grown on `TreeInputs`, and nobody who loads the file has those. So each split on such
a column is rewritten as splits on the feature itself that send every value, blank and code the same
way. A split usually stays one split. Where a code breaks the order, its branches are repeated.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fairness_core.files.cells import looks_plain
from fairness_core.files.values import Categories, Feature
from fairness_core.models.imputation import BLANK, NumberImputer
from fairness_core.models.tree_inputs import TreeInputs

if TYPE_CHECKING:
    from lightgbm import Booster

# The bits of LightGBM's `decision_type`.
_CATEGORICAL, _BLANKS_GO_LEFT, _NAN_IS_BLANK = 1, 2, 8
_LARGEST = 1e300  # what LightGBM writes for infinity

Dumped = dict[str, Any]  # a node, as `Booster.dump_model` gives it
Spelling = str | float | bool


class _Leaf(NamedTuple):
    value: float
    rows: int


class _Split(NamedTuple):
    feature: int
    test: float | frozenset[int]  # what goes left: numbers up to this, or these categories
    blanks_go_left: bool
    left: "_Leaf | _Split"
    right: "_Leaf | _Split"
    gain: float


class _Range(NamedTuple):
    """The values of a number that can reach a node."""

    above: float = -np.inf
    up_to: float = _LARGEST
    has_blanks: bool = True


def lightgbm_text(
    booster: "Booster", count: int, inputs: TreeInputs, features: Sequence[Feature]
) -> str:
    """Return the first `count` trees, as `lightgbm.Booster(model_file=...)` reads them."""
    spellings = {
        at: _spellings(feature)
        for at, feature in enumerate(features)
        if isinstance(feature, Categories)
    }
    roots = _Rewriter(inputs, spellings).roots(booster, count) or [_Leaf(0.0, 1)]
    header: dict[str, list[Any]] = {
        "version": ["v4"],
        "num_class": [1],
        "num_tree_per_iteration": [1],
        "label_index": [0],
        "max_feature_idx": [len(features) - 1],
        "feature_names": _plain_names(features),
        "feature_infos": [
            f"[{imputer.lowest}:{imputer.highest}]"
            if isinstance(imputer, NumberImputer)
            else ":".join(map(str, range(-1, len(spellings[at]))))
            for at, imputer in enumerate(inputs.imputers)
        ],
    }
    sections = [
        f"tree\n{_lines(header)}",
        *(f"Tree={at}\n{_lines(_tree_fields(root))}\n" for at, root in enumerate(roots)),
        "end of trees\n",
        f"pandas_categorical:{json.dumps([list(levels) for levels in spellings.values()])}\n",
    ]
    return "\n".join(sections)


def nested_trees(
    booster: "Booster", count: int, inputs: TreeInputs, features: Sequence[Feature]
) -> list[dict[str, Any]]:
    """Return the first `count` trees for JSON, with splits on the features' own values."""
    labels = {
        at: feature.labels for at, feature in enumerate(features) if isinstance(feature, Categories)
    }
    levels: dict[int, dict[Spelling, int]] = {
        at: {label: level for level, label in enumerate(names)} for at, names in labels.items()
    }

    def nested(node: _Leaf | _Split) -> dict[str, Any]:
        if isinstance(node, _Leaf):
            return {"adds": node.value}
        test: dict[str, Any] = {"up_to": node.test}
        if isinstance(node.test, frozenset):
            test = {"among": [labels[node.feature][level] for level in sorted(node.test)]}
        sides = {"left": nested(node.left), "right": nested(node.right)}
        return {"feature": node.feature, **test, "blanks_go_left": node.blanks_go_left, **sides}

    return list(map(nested, _Rewriter(inputs, levels).roots(booster, count)))


def _plain_names(features: Sequence[Feature]) -> list[str]:
    """Return names that LightGBM's format takes: with no punctuation, and none twice."""
    names = [re.sub(r"\W", "_", feature.name) for feature in features]
    is_distinct = len(set(names)) == len(names)
    return names if is_distinct else [f"{name}_{at}" for at, name in enumerate(names)]


def _spellings(categories: Categories) -> dict[Spelling, int]:
    """Map each form in which a frame may hold a category to its level, starting with the labels.

    LightGBM matches categories exactly, and to it the number 205 is not the text "205".
    """
    level_of = {label: level for level, label in enumerate(categories.labels)}
    levels: dict[Spelling, int] = {}
    levels.update(level_of.items())
    for key, label in categories.spellings.items():
        if label in level_of and looks_plain(key):
            levels.setdefault(
                int(float(key)) if float(key) % 1 == 0 else float(key), level_of[label]
            )
        elif label in level_of and key in ("true", "false"):
            levels.setdefault(key == "true", level_of[label])
    return levels


@dataclass(frozen=True)
class _Rewriter:
    inputs: TreeInputs
    spellings: dict[int, dict[Spelling, int]]  # by categorical feature

    def roots(self, booster: "Booster", count: int) -> list[_Leaf | _Split]:
        dumped = booster.dump_model(count)["tree_info"] if count else []
        return [self.node(tree["tree_structure"], {}) for tree in dumped]

    def node(self, node: Dumped, ranges: dict[int, _Range]) -> _Leaf | _Split:
        """Rewrite a node and all below it, given the `ranges` of the numbers that can reach it."""
        if "leaf_value" in node:
            return _Leaf(node["leaf_value"], max(node.get("leaf_count", 1), 1))
        feature = self.inputs.owners[node["split_feature"]]
        if feature not in self.spellings:
            return self._on_a_number(node, feature, ranges)
        *goes_left, blanks_go_left = self._goes_left(
            node, [*self.spellings[feature].values(), BLANK]
        )
        # LightGBM sends blanks and unknown categories right, so the sides follow the blanks.
        listed = frozenset(at for at, left in enumerate(goes_left) if left != blanks_go_left)
        left, right = (
            self._child(node, side, ranges) for side in (not blanks_go_left, blanks_go_left)
        )
        return _Split(feature, listed, False, left, right, node["split_gain"])

    def _on_a_number(self, node: Dumped, feature: int, ranges: dict[int, _Range]) -> _Leaf | _Split:
        """Build a chain of splits, with one branch for each run of values that go the same way."""
        reach, imputer = ranges.get(feature, _Range()), self.inputs.imputers[feature]
        assert isinstance(imputer, NumberImputer)
        odd, threshold = imputer.odd, [node["threshold"]] * (node["decision_type"] == "<=")
        just_under = np.nextafter([odd.low, *odd.codes], -np.inf).tolist()
        edges = {*threshold, *just_under, *odd.codes.tolist(), odd.high}
        ends = [*sorted(end for end in edges if reach.above < end < reach.up_to), reach.up_to]
        *goes_left, blanks_go_left = self._goes_left(node, [*ends, np.nan])
        runs = [
            (side, max(end for _, end in run))
            for side, run in groupby(zip(goes_left, ends, strict=True), lambda pair: pair[0])
        ]
        sides = [side for side, _ in runs]
        if reach.has_blanks and blanks_go_left not in sides:  # they need a branch of their own
            runs.append((blanks_go_left, reach.up_to))
            sides.append(blanks_go_left)
        with_blanks = sides.index(blanks_go_left) if reach.has_blanks else None
        starts = [reach.above, *(end for _, end in runs)]
        branches = [
            self._child(node, side, ranges | {feature: _Range(starts[at], end, at == with_blanks)})
            for at, (side, end) in enumerate(runs)
        ]
        chain = branches.pop()
        for at, branch in reversed(list(enumerate(branches))):
            chain = _Split(
                feature, starts[at + 1], at == with_blanks, branch, chain, node["split_gain"]
            )
        return chain

    def _child(self, node: Dumped, left: bool, ranges: dict[int, _Range]) -> _Leaf | _Split:
        return self.node(node["left_child" if left else "right_child"], ranges)

    def _goes_left(self, node: Dumped, cells: list[Any]) -> list[bool]:
        """Say which way the original split sends each of these values of its feature."""
        values = self.inputs.column(node["split_feature"], np.array(cells)).tolist()
        if node["decision_type"] == "<=":
            return [value <= node["threshold"] for value in values]
        listed = set(map(int, str(node["threshold"]).split("||")))
        return [value in listed for value in values]


def _tree_fields(root: _Leaf | _Split) -> dict[str, list[Any]]:
    """Lay a tree out as the format's parallel lists. A child that is a leaf is -1 - its number."""
    leaves: list[_Leaf] = []
    splits: list[_Split] = []
    links: dict[int, tuple[int, int, int]] = {}  # by split: its children, and its rows

    def visit(node: _Leaf | _Split) -> tuple[int, int]:
        if isinstance(node, _Leaf):
            leaves.append(node)
            return -len(leaves), node.rows
        at = len(splits)
        splits.append(node)
        (left, left_rows), (right, right_rows) = visit(node.left), visit(node.right)
        links[at] = left, right, left_rows + right_rows
        return at, left_rows + right_rows

    visit(root)
    thresholds: list[float] = []
    boundaries, words = [0], list[int]()
    for split in splits:
        if isinstance(split.test, frozenset):  # its threshold is the number of its set of bits
            thresholds.append(len(boundaries) - 1)
            bits = sum(1 << category for category in split.test)
            words += [bits >> shift & 0xFFFFFFFF for shift in range(0, bits.bit_length() + 1, 32)]
            boundaries.append(len(words))
        else:
            thresholds.append(split.test)
    left, right, rows = ([links[at][part] for at in range(len(splits))] for part in range(3))
    return {
        "num_leaves": [len(leaves)],
        "num_cat": [len(boundaries) - 1],
        "split_feature": [split.feature for split in splits],
        "split_gain": [split.gain for split in splits],
        "threshold": thresholds,
        "decision_type": [
            _NAN_IS_BLANK
            | _CATEGORICAL * isinstance(split.test, frozenset)
            | _BLANKS_GO_LEFT * split.blanks_go_left
            for split in splits
        ],
        "left_child": left,
        "right_child": right,
        "leaf_value": [leaf.value for leaf in leaves],
        "leaf_count": [leaf.rows for leaf in leaves],
        "internal_count": rows,
        **({"cat_boundaries": boundaries, "cat_threshold": words} if words else {}),
        "shrinkage": [1],
    }


def _lines(fields: dict[str, list[Any]]) -> str:
    return "".join(f"{name}={' '.join(map(str, values))}\n" for name, values in fields.items())
