"""A review: the scenario in force, the options pinned along the way, and a recommendation."""

import json
from itertools import chain, count
from typing import Annotated, Literal, Self

from pydantic import Field

from fairness_core import __version__
from fairness_core.base import limits
from fairness_core.base.errors import InputError, quoted
from fairness_core.scenario.formats import up_to_date
from fairness_core.scenario.scenario import Scenario
from fairness_core.scenario.settings import Settings
from fairness_core.scenario.sources import File, Source

BASELINE, UNPINNED = "Baseline", "Unpinned what-if"  # options that need no pin

Name = Annotated[str, Field(min_length=1, max_length=80)]
Note = Annotated[str, Field(max_length=2_000)]


class Pin(Settings):
    """A scenario that the user has kept in a review, under a name."""

    name: Name
    note: Note = ""
    scenario: Scenario

    def fits(self, other: Scenario) -> bool:
        """Return whether `other` has this pin's applicants, and its score if there is one."""
        return _applicants(self.scenario) == _applicants(other)

    def has_another_score(self, other: Scenario) -> bool:
        """Return whether `other` would fit this pin but for using another score column."""
        ours, theirs = self.scenario.roles.score, other.roles.score
        if not (ours and theirs) or ours.column == theirs.column:
            return False
        return self.fits(other.but(roles=other.roles.but(score=ours)))

    def is_comparable(self, other: Scenario) -> bool:
        return self.fits(other) or self.has_another_score(other)


def _applicants(scenario: Scenario) -> object:
    """Return the parts of a scenario that must be equal for its options to be compared."""
    source = scenario.source
    any_reference = {"reference": None, "reference_rule": "conventional"}
    roles = scenario.roles.merged({"features": None, "amount": None, "protected": any_reference})
    roles = roles.merged({"outcome": {"kind": "other"}}) if roles.outcome else roles
    if roles.score:
        score = {"cutoff": None, "lower_is_better": bool(roles.score.lower_is_better)}
        roles = roles.merged({"decision": None, "score": score})
    return source.but(name="") if isinstance(source, File) else source, roles, scenario.split


class Review(Settings):
    """What "Save the review" writes, and `fairlend report --scenario` reads.

    Parameters
    ----------
    title : str
    scenario : Scenario
    pins : a sequence of named scenarios
    recommended, reason : str, optional
        The name of a pin, and why.

    Examples
    --------
    >>> Review.from_json(Review(title="First quarter").to_json()).title
    'First quarter'
    """

    version: Literal[3] = 3
    saved_by: str = f"Fair Lending Lab {__version__}"
    title: Annotated[str, Field(max_length=200)] = "Fair lending review"
    scenario: Scenario = Scenario()
    pins: Annotated[tuple[Pin, ...], Field(max_length=limits.PINS)] = ()
    recommended: str | None = None  # a pin's name, or BASELINE
    reason: Note = ""
    first_made_on: File | None = None  # set once the review has been carried over to other data
    migrated_from: int | None = None  # the older format that it was opened from

    def pinned(self, pin: Pin) -> Self:
        """Return a copy with one more pin, refusing a name that is taken or a full review."""
        if pin.name in {BASELINE, UNPINNED, *(existing.name for existing in self.pins)}:
            raise InputError(
                f"An option is already called {quoted(pin.name)}. Choose another name."
            )
        if len(self.pins) == limits.PINS:
            raise InputError(f"A review holds {limits.PINS} options. Remove one first.")
        return self.but(pins=[*self.pins, pin])

    def without(self, name: str) -> Self:
        """Return a copy without the named pin, and without any recommendation of it."""
        review = self.recommending(None) if self.recommended == name else self
        return review.but(pins=[pin for pin in self.pins if pin.name != name])

    def recommending(self, name: str | None) -> Self:
        """Return a copy that recommends the named option, or none.

        A reason is given for one option, so it does not pass to another.
        """
        return self if name == self.recommended else self.but(recommended=name, reason="")

    def with_pins_of(self, other: "Review") -> Self:
        """Add the pins that this review lacks. One whose name is taken gets a number."""
        review = self
        for pin in other.pins:
            if pin not in review.pins:
                taken = {existing.name for existing in review.pins}
                numbered = (f"{pin.name[:74]} ({number})" for number in count(2))
                name = next(
                    candidate for candidate in chain([pin.name], numbered) if candidate not in taken
                )
                review = review.pinned(pin.but(name=name))
        return review

    def on(self, source: Source) -> Self:
        """Return the review with the same choices on other data, such as next quarter's file."""
        old = self.scenario.source
        is_same = isinstance(old, File) and isinstance(source, File) and old.digest == source.digest
        pins = [
            pin.but(scenario=pin.scenario.but(source=source))
            if pin.is_comparable(self.scenario)
            else pin
            for pin in self.pins
        ]
        origin = self.first_made_on or (None if is_same or not isinstance(old, File) else old)
        return self.but(scenario=self.scenario.but(source=source), pins=pins, first_made_on=origin)

    def to_json(self) -> str:
        return (
            self.but(saved_by=Review().saved_by, migrated_from=None).model_dump_json(indent=2)
            + "\n"
        )

    @classmethod
    def from_json(cls, content: bytes | str) -> Self:
        """Read a saved review, or a scenario alone."""
        if len(content) > limits.SCENARIO_BYTES:
            raise InputError("This file is too large to be a review. Choose the saved .json file.")
        try:
            fields = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise InputError(
                "This is not a saved review, or it is damaged: it is not valid JSON."
            ) from error
        fields = up_to_date(fields)
        if "scenario" not in fields and "source" not in fields:
            raise InputError("This review is damaged: it holds no scenario.")
        return cls(**fields) if "scenario" in fields else cls(scenario=fields)
