"""Is any group's DI under a bound? For a scheduled job, which must pass or fail."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fairness_core.base.errors import InputError
from fairness_core.measure.disparity import JUDGED
from fairness_core.topics.disparity import Audit


@dataclass(frozen=True, eq=False)
class Gate:
    bound: float
    on_interval: bool  # whether a group fails only when its whole 95% interval is below
    groups: pd.DataFrame  # each that has enough rows: its attribute, DI and whether it `fails`
    unjudged: list[str]  # attributes with no such group

    @property
    def passes(self) -> bool:
        return not self.groups["fails"].any()


def check_gate(audits: Sequence[Audit], bound: float, on_interval: bool) -> Gate:
    if not 0 < bound <= 1:
        raise InputError(
            f"A gate's bound is a ratio such as 0.8, and {bound:g} is not from 0 to 1."
        )
    frames = {
        one.roles.protected.name: one.table()[one.table()["finding"].isin(JUDGED)] for one in audits
    }
    groups = pd.concat(frames, names=["attribute"]).reset_index()[
        ["attribute", "group", "n", "di", "di_high"]
    ]
    if groups.empty:
        raise InputError(
            "The gate has nothing to judge: no group, with its reference, has enough rows and a "
            "DI.",
            "min_group_size",
        )
    fails = groups["di_high" if on_interval else "di"] < bound
    return Gate(
        bound,
        on_interval,
        groups.assign(fails=fails),
        [name for name, one in frames.items() if one.empty],
    )
