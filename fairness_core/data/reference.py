"""The choice of the reference group, when the user names none."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairness_core.base.arrays import Ints
from fairness_core.data.cohort import Cohort
from fairness_core.data.groups import CROSS
from fairness_core.files.cells import label_key, name_words
from fairness_core.files.table import Table
from fairness_core.inspection import vocabulary
from fairness_core.scenario import Attribute, Screening

_NOT_HISPANIC = r"(non|not) ?(hispanic|latino)( or latino| origin)?|nh"
_CONVENTIONAL = re.compile(
    rf"(({_NOT_HISPANIC}) )?(white|wht|caucasian)( or| white| caucasian| alone| only)*"
    rf"( ({_NOT_HISPANIC}))?"
    rf"|{_NOT_HISPANIC}|non ?minority"
    r"|males?|m[ae]n|homme|hombre|masculino|männlich"
    r"|(\S+ to )?under 62"
)
_PROTECTED = r"females?|wom[ae]n|black|afam|asian|hispanic|latino|minority|non ?white"
# An initial shows a group only beside its counterpart, since M is also Married and W is Widowed.
_INITIALS = {"m": {"f"}, "w": {"b", "h"}}
_NON_ANSWER = re.compile(
    r"un(known|answered|specified|disclosed|reported|stated|available|determined)|unk|u|xna"
    r"|missing|blank|refused|declined?|withheld|skipped|opt(ed)? out"
    r"|.*\b(not|no|don t|didn t|declined? to|refused to)\b.*"
    r"\b(say|stated?|answer(ed)?|respon(d|se)|provided?|disclosed?|specif(y|ied)|reported|known?"
    r"|available|applicable|collected|given|recorded|identify|data|information|furnish(ed)?"
    r"|asked|captured|supplied|entered|selected|indicated|obtained|contesta|sabe)\b.*"
)


def with_default_reference(cohort: Cohort, table: Table, attribute: Attribute) -> Cohort:
    """Set the reference to the layout's, or else the conventional group, or else the largest.

    In an intersection, the group that is the reference in the most columns wins.
    """
    # Estimated groups are not the values of the columns that they were estimated from.
    columns = [] if attribute.clues else [table.resolve(name) for name in attribute.columns]
    parts = [name.split(CROSS, max(len(columns) - 1, 0)) for name in cohort.groups]
    named_by_layout = {table.codebook(name).reference for name in columns}
    from_layout = np.array([len(named_by_layout.intersection(labels)) for labels in parts])
    is_white = np.array([vocabulary.census_group(name) == 0 for name in cohort.groups])
    is_white &= attribute.clues is not None  # such a group may be named after its column
    if attribute.reference_rule == "largest":
        ranks = [from_layout, is_white, cohort.sizes]
    else:
        # A reference that is too small to judge would leave every other group without a verdict.
        is_large = cohort.sizes >= Screening().min_group_size
        is_answer = ~np.array([is_non_answer(name) for name in cohort.groups])
        conventional = _conventional_parts(columns or [""], parts) | is_white
        ranks = [from_layout, is_answer, is_large, conventional, cohort.sizes]
    reference = max(range(len(parts)), key=lambda group: [rank[group] for rank in ranks])
    is_given = bool(from_layout[reference] == len(parts[reference]))
    return replace(cohort, reference=reference, reference_is_given=is_given)


def is_non_answer(group: str) -> bool:
    """Say whether a group's name, or any part of an intersection's, means "did not say".

    >>> [is_non_answer(name) for name in ("Prefer not to say", "Not Hispanic", "Male × Unknown")]
    [True, False, True]
    """
    return any(_NON_ANSWER.fullmatch(_as_words(part)) for part in group.split(CROSS))


def _conventional_parts(columns: Sequence[str], parts: Sequence[Sequence[str]]) -> Ints:
    """Count, for each group, the columns in which it has the conventional value."""
    counts = np.zeros(len(parts), int)
    for column, labels in zip(columns, zip(*parts, strict=True), strict=True):
        counts += [_is_conventional(label, column, labels) for label in labels]
    return counts


def _is_conventional(label: str, column: str, labels: Sequence[str]) -> bool:
    """Say whether a value means White, non-Hispanic, male or under 62."""
    key, keys = label_key(label), set(map(label_key, labels))
    if keys <= vocabulary.YES | vocabulary.NO:  # the column's name says who is meant
        name = re.sub(r"^is | (flag|ind)$", "", _as_words(column))
        if _CONVENTIONAL.fullmatch(name):
            return key in vocabulary.YES
        return key in vocabulary.NO and re.fullmatch(_PROTECTED, name) is not None
    is_initial = bool(_INITIALS.get(key, set()) & keys)
    return is_initial or _CONVENTIONAL.fullmatch(_as_words(label)) is not None


def _as_words(text: str) -> str:
    """Return a label's words, without the number that codes it in "1 - White" or "White (5)"."""
    return " ".join(name_words(re.sub(r"^\s*\d+\s*[-–:.=)]\s*(?=\D)|\(\d+\)\s*$", "", text)))
