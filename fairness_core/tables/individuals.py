"""The tables of the Individuals page."""

import pandas as pd

from fairness_core.individuals import Neighborhood
from fairness_core.tables.display import Display, Field
from fairness_core.tables.results import GROUP, SIZE


def consistency_display(near: Neighborhood) -> Display:
    agreement = Field("consistency", "Neighbors with the same decision", ".1%")
    return Display("Consistency", near.consistency(), [GROUP, SIZE, agreement])


def pair_display(near: Neighborhood, first: int, second: int, title: str) -> Display:
    rows = [
        Field(key, f"Row {near.row_numbers[at]:,}")
        for key, at in (("first", first), ("second", second))
    ]
    return Display(title, near.side_by_side(first, second), [Field("name", "Applicant"), *rows])


def flips_display(flips: pd.DataFrame) -> Display:
    fields = [
        Field("replayed_as", "Replayed as"),
        SIZE,
        Field("gained", "Become approved", ",.0f"),
        Field("lost", "Become denied", ",.0f"),
        Field("flipped", "Flip in total", ".1%"),
        Field("remaining", "Flip with legitimate features fixed", ".1%"),
    ]
    return Display("Decisions that flip", flips, [GROUP, *fields])
