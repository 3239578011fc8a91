"""From protected columns to groups: cut points and intersections."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import prod

import numpy as np

from fairness_core.base import limits
from fairness_core.base.arrays import Ints, compact
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.files.cells import label_key, number_label, parse_numbers
from fairness_core.files.columns import Column
from fairness_core.files.table import Table
from fairness_core.files.values import Categories, Numbers
from fairness_core.inspection.column_kinds import feature_of
from fairness_core.inspection.doubts import require_no_codes
from fairness_core.inspection.first_look import layout_attributes
from fairness_core.scenario import Attribute, Cut, Roles

CROSS = " × "
_SURELY_TOO_MANY = 20 * limits.GROUPS  # however many of the values are spellings of one
_ABBREVIATED = {"female", "male", "white", "black", "hispanic", "asian"}
BAND = r"(\S+ to )?under \S+|\S+ and over"  # the labels that `cut` makes


def refuse_identifiers(table: Table, roles: Roles) -> None:
    """Refuse an ID column as the attribute from its first rows, since loading it all is costly."""
    if roles.protected.cuts or roles.protected.clues or roles.filters:
        return
    for name in map(table.resolve, roles.protected.columns):
        if (
            not table.codebook(name).labels
            and table.first_rows()[name].n_unique() > _SURELY_TOO_MANY
        ):
            raise InputError(
                f"{quoted(name)} makes far more than {limits.GROUPS} groups, the limit. "
                "For a number, give a cut point; otherwise choose another column.",
                "cuts",
            )


def group_rows(table: Table, attribute: Attribute) -> Categories:
    """Return each row's group, crossing the columns if there are several. Code -1 is no group."""
    parts = attribute_parts(table, attribute)
    if len(parts) == 1:
        return parts[0]
    if prod(len(part.labels) for part in parts) > limits.GROUPS**2:
        raise InputError(
            f"{quoted(attribute.name)} makes far more than {limits.GROUPS} groups, the limit. "
            "For a number, give cut points; otherwise intersect fewer columns.",
            "cuts",
        )
    labels = tuple(map(CROSS.join, product(*(part.labels for part in parts))))
    codes = np.zeros(len(parts[0].codes), np.int32)
    for part in parts:
        codes = np.where((codes < 0) | (part.codes < 0), -1, codes * len(part.labels) + part.codes)
    spellings = {
        label_key(CROSS.join(key for key, _ in choice)): CROSS.join(label for _, label in choice)
        for choice in product(*(part.spellings.items() for part in parts))
    }
    notes = tuple(note for part in parts for note in part.notes)
    return Categories(attribute.name, compact(codes, len(labels)), labels, spellings, notes)


def attribute_parts(table: Table, attribute: Attribute) -> list[Categories]:
    """Return each protected column as categories, in bands if it has cut points."""
    return [
        cut(table.column(name).require_numbers("A cut point"), cuts)
        if cuts
        else _with_initials_merged(table.column(name).categories())
        for name, cuts in cuts_by_column(table, attribute).items()
    ]


def _with_initials_merged(groups: Categories) -> Categories:
    """Count "F" with "Female", and the like, where a column has both and nothing else in F."""
    keys = list(map(label_key, groups.labels))
    label_of = dict(zip(groups.labels, groups.labels, strict=True))
    for word in _ABBREVIATED.intersection(keys):
        if {key for key in keys if key.startswith(word[0])} == {word, word[0]}:
            label_of[groups.labels[keys.index(word[0])]] = groups.labels[keys.index(word)]
    labels = tuple(label for label in groups.labels if label_of[label] == label)
    if labels == groups.labels:
        return groups
    recode = compact([*(labels.index(label) for label in label_of.values()), -1], len(labels))
    spellings = {key: label_of.get(label, label) for key, label in groups.spellings.items()}
    return replace(groups, codes=recode[groups.codes], labels=labels, spellings=spellings)


def cuts_by_column(table: Table, attribute: Attribute) -> dict[str, list[float]]:
    """Return the cut points of each of the attribute's columns.

    In an intersection, a column that its cut points do not divide has none.
    """
    cuts: dict[str, list[float]] = {table.resolve(name): [] for name in attribute.columns}
    for point in attribute.cuts:
        named = point if isinstance(point, Cut) else _assign_cut(table, list(cuts), point)
        if (name := table.resolve(named.column)) not in cuts:
            raise InputError(f"{quoted(name)} has a cut point, but is not an attribute.", "cuts")
        cuts[name].append(named.at)
    if len(cuts) == 1:
        return cuts
    return {
        name: points if any(divides(table.column(name), at) for at in points) else []
        for name, points in cuts.items()
    }


def attribute_with(cuts: Mapping[str, Sequence[float]], reference: str | None = None) -> Attribute:
    """Build an attribute from each column's cut points. This reverses `cuts_by_column`."""
    named = [Cut(column=name, at=at) for name, points in cuts.items() for at in points]
    bare = [point.at for point in named]
    return Attribute(columns=list(cuts), cuts=named if len(cuts) > 1 else bare, reference=reference)


def _assign_cut(table: Table, names: list[str], at: float) -> Cut:
    """Assign a cut point that names no column to the only column that it could be meant for."""
    candidates = (
        names if len(names) == 1 else [name for name in names if divides(table.column(name), at)]
    )
    if not candidates:
        raise InputError(f"None of {listed(names)} has numbers on both sides of {at:g}.", "cuts")
    if len(candidates) > 1:
        raise InputError(
            f"A cut at {at:g} could be meant for any of {listed(candidates)}. Name its column.",
            "cuts",
        )
    return Cut(column=candidates[0], at=at)


def divides(column: Column, at: float) -> bool:
    """Return whether the column has numbers on both sides of a cut point."""
    if not column.is_numeric():
        return False
    values = column.numbers().values
    return bool(np.nanmin(values) < at <= np.nanmax(values))


def parse_cuts(typed: str, column: Column) -> list[float]:
    """Parse typed cut points, in which a comma may separate two numbers or group thousands."""
    cuts: list[float] = []
    for word in filter(None, re.split(r",\s+|[;\s]+", typed)):
        readings = [
            numbers.to_list()
            for parts in ([word], word.split(",") if re.search(r",[^0]", word) else [None])
            if not (numbers := parse_numbers(parts, ".")).has_nulls()
        ]
        if len(readings) > 1:
            readings = [
                reading for reading in readings if all(divides(column, at) for at in reading)
            ]
        if len(readings) != 1:
            raise InputError(
                f"{quoted(word)} is not clearly one cut point or several. Write numbers with a "
                "space between them, such as 25 62 or 50000.",
                "cuts",
            )
        cuts += readings[0]
    return cuts


def cut(numbers: Numbers, cuts: Sequence[float]) -> Categories:
    """Divide numbers into bands. A value on a cut point belongs to the band above it."""
    points = sorted(set(cuts))
    edges = [number_label(point) for point in points]
    between = [f"{low} to under {high}" for low, high in pairwise(edges)]
    labels = (f"under {edges[0]}", *between, f"{edges[-1]} and over")
    codes = np.zeros(len(numbers.values), np.int16)
    for point in points:
        codes += numbers.at_least(point)
    codes[np.isnan(numbers.values)] = -1
    spellings = {label_key(label): label for label in labels}
    return Categories(numbers.name, compact(codes, len(labels)), labels, spellings, numbers.notes)


def segments(table: Table, name: str, rows: Ints | slice, most: int = 12) -> Categories:
    """Return a column as categories: its own values, or quartile bands if it has many numbers."""
    feature = feature_of(table, name).take(rows)
    if isinstance(feature, Categories):
        return feature
    values = feature.values[~np.isnan(feature.values)]
    if feature.bands or len(np.unique(values[:5_000])) <= most:
        return table.column(name).categories().take(rows)
    require_no_codes(table, name, table.repeats())
    return cut(feature, [float(f"{at:.3g}") for at in np.quantile(values, [0.25, 0.5, 0.75])])


def recorded_attribute(
    table: Table, columns: list[str], cuts: Sequence[float | Cut], reference: str | None = None
) -> Attribute:
    """Build a protected attribute from columns that record the groups.

    With no `cuts`, each column takes those of the file's layout, in an intersection too.
    """
    if cuts:
        return Attribute(columns=columns, cuts=cuts, reference=reference)
    usual = {
        name: points
        for attribute in layout_attributes(table)
        if attribute.columns[0] in columns
        for name, points in cuts_by_column(table, attribute).items()
    }
    return attribute_with({name: usual.get(name, []) for name in columns}, reference)
