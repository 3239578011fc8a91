"""An edit changes only what it names. This finds what cannot survive one, and resets just that."""

from typing import Literal, NamedTuple

from fairness_core.base.errors import InputError
from fairness_core.data.dataset import Dataset
from fairness_core.files.table import Table
from fairness_core.scenario import Payoffs, Policy, Roles, Scenario

Lost = Literal[
    "filters",
    "features",
    "cutoff",
    "thresholds",
    "reference",
    "payoffs",
    "penalty",
    "by group",
    "test_from",
]


class Edited(NamedTuple):
    """A scenario after an edit, and the settings that the edit forced to be reset."""

    scenario: Scenario
    lost: dict[Lost, tuple[str, ...]]  # with the columns or the group concerned


def apply_edit(before: Scenario, after: Scenario, table: Table) -> Edited:
    """Reset the settings that an edit has made invalid, and record which were lost.

    `after` is `before` with an edit to its roles or its source, and `table` is its data.
    """
    lost: dict[Lost, tuple[str, ...]] = {}
    old, roles = before.roles, after.roles
    if gone := tuple(test.column for test in roles.filters if not table.find(test.column)):
        kept = [test for test in roles.filters if test.column not in gone]
        after, lost["filters"] = after.with_setting("roles.filters", kept), gone

    if (later := after.split.test_from) and not table.find(later.column):
        after, lost["test_from"] = after.with_setting("split.test_from", None), (later.column,)

    with_a_new_role = set(roles.reserved) - set(old.reserved)
    for path, chosen in ("roles", roles), ("baseline", after.baseline):
        names = (chosen.features if chosen else None) or ()
        if gone := tuple(name for name in names if name in with_a_new_role or not table.find(name)):
            remaining = [name for name in names if name not in gone]
            after, lost["features"] = after.with_setting(f"{path}.features", remaining), gone

    if after.penalty and _score_column(old) != _score_column(
        roles
    ):  # lambda was a penalty on other scores
        after, lost["penalty"] = after.but(penalty=0), ()
    is_new_scale = _score_scale(old) != _score_scale(roles)
    if old.score and old.score.cutoff is not None and _score_column(old) != _score_column(roles):
        lost["cutoff"] = (old.score.column,)
    cohort = Dataset.of(table, after.study).cohort
    policy, named = after.policy, {rule.group for rule in after.policy.rules}
    if is_new_scale and (named or policy.shared is not None or policy.preset == "half"):
        after, lost["thresholds"] = after.but(policy=Policy()), ()
    elif named and named.isdisjoint(cohort.groups):
        shared = Policy() if policy.shared is None else policy.but(rules=())
        after, lost["thresholds"] = after.but(policy=shared), ()

    if cohort.is_estimated and (after.policy.is_by_group or after.model.reweigh):
        policy = Policy() if after.policy.is_by_group else after.policy
        after, lost["by group"] = after.but(policy=policy, model=after.model.but(reweigh=False)), ()

    if (reference := roles.protected.reference) and reference == old.protected.reference:
        try:
            cohort.against(reference)
        except InputError:
            after = after.with_setting("roles.protected.reference", None)
            lost["reference"] = (reference,)

    if bool(roles.amount) != bool(old.amount):  # the old payoffs are in other units
        if after.payoffs != Payoffs.usual(bool(old.amount)):
            lost["payoffs"] = ()
        after = after.but(payoffs=Payoffs.usual(bool(roles.amount)))
    return Edited(after, lost)


def _score_column(roles: Roles) -> str | None:
    return roles.score.column if roles.score else None


def _score_scale(roles: Roles) -> object:
    """Return the score's column and direction, which give a threshold its meaning."""
    return roles.score and (roles.score.column, bool(roles.score.lower_is_better))
