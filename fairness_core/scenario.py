"""The scenario: one frozen, validated value that holds every choice.

Links and saved reviews store it, so a released field keeps its name and meaning. A change that
cannot do so raises `VERSION` and adds a migration to `checked_version`.
"""

import base64
import json
import zlib
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from fairness_core import limits
from fairness_core.errors import InputError, quoted
from fairness_core.settings import Settings

VERSION = 1

Criterion = Literal["demographic-parity", "equal-opportunity", "equalized-odds"]
Preset = Literal["start", "half", "accurate", "equal-rates", "equal-opportunity", "custom"]
OutcomeKind = Literal["repayment", "decision", "other"]
Share = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Payoff = Annotated[float, Field(ge=0, le=1e12)]


class SimulatedGroup(Settings):
    share: Annotated[float, Field(ge=0.01, le=1)]
    base_rate: Annotated[float, Field(ge=0.01, le=0.99)]


class Simulation(Settings):
    """Settings of `data.simulator`. The defaults are the default scenario."""

    kind: Literal["simulation"] = "simulation"
    groups: Annotated[tuple[SimulatedGroup, ...], Field(min_length=2, max_length=6)] = (
        SimulatedGroup(share=0.5, base_rate=0.74),
        SimulatedGroup(share=0.5, base_rate=0.51),
    )
    credit_link: Share = 0.76
    neighborhood_link: Share = 0.0
    label_bias: Annotated[float, Field(ge=0, le=0.9)] = 0.0
    noise: Annotated[float, Field(ge=0, le=5)] = 1.0
    size: Annotated[int, Field(ge=100, le=limits.SIMULATED_ROWS)] = 20_000
    seed: Seed = 1


class Example(Settings):
    kind: Literal["example"] = "example"
    name: Literal["textbook", "german-credit", "fannie-mae-2008"]


class Reading(Settings):
    """How a file is read. Whatever is None is worked out from the content."""

    sheet: str | None = None
    encoding: str | None = None
    separator: Annotated[str, Field(pattern=r"^[\t -!#-~]$")] | None = None
    header_row: Annotated[int, Field(ge=0, le=1000)] | None = None  # 0: there is no header
    first_row: Annotated[int, Field(ge=1, le=1000)] | None = None
    decimal: Literal[".", ","] | None = None
    layout: str | None = None
    keep_totals: bool = False
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()


class File(Settings):
    """A file known by its content. The name is for display and is never opened as a path."""

    kind: Literal["file"] = "file"
    name: str
    digest: str
    reading: Reading = Reading()


Source = Simulation | Example | File


class Attribute(Settings):
    """The protected attribute. Several columns intersect; cuts turn a number into groups."""

    columns: Annotated[tuple[str, ...], Field(min_length=1, max_length=4)]
    cuts: Annotated[tuple[float, ...], Field(max_length=limits.GROUPS - 1)] = ()
    reference: str | None = None

    @property
    def name(self) -> str:
        return " × ".join(self.columns)


class Outcome(Settings):
    column: str
    favorable: tuple[str, ...] = ()
    unfavorable: tuple[str, ...] = ()
    at_most: float | None = None
    at_least: float | None = None
    kind: OutcomeKind = "repayment"

    @model_validator(mode="after")
    def _one_definition(self) -> Self:
        cut_off = self.at_most is not None or self.at_least is not None
        if bool(self.favorable) == cut_off or (cut_off and self.unfavorable):
            raise ValueError(
                f"Say what is favorable in {quoted(self.column)} in one way: "
                "by its values, or by a cut-off."
            )
        return self

    @property
    def meaning(self) -> str:
        """The favorable outcome in a few words, such as "ltv at most 80"."""
        return _condition(self.column, self.favorable, self.at_least, self.at_most)


def _condition(column: str, values: tuple[str, ...], low: float | None, high: float | None) -> str:
    bounds = [("at least", low), ("at most", high)]
    ends = " and ".join(f"{words} {bound:.12g}" for words, bound in bounds if bound is not None)
    return f"{column} = {' or '.join(values)}" if values else ends and f"{column} {ends}"


class Decision(Settings):
    column: str
    approved: Annotated[tuple[str, ...], Field(min_length=1)]

    @property
    def as_outcome(self) -> Outcome:
        return Outcome(column=self.column, favorable=self.approved, kind="decision")


class Score(Settings):
    column: str
    lower_is_better: bool = False


class Filter(Settings):
    """Keep the rows with one of `values`, or with a number from `low` to `high` inclusive."""

    column: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    @property
    def meaning(self) -> str:
        """Empty while the filter keeps every row."""
        return _condition(self.column, self.values, self.low, self.high)


class Roles(Settings):
    """What each column is for. With no decision and no score, a model is trained."""

    protected: Attribute
    outcome: Outcome | None = None
    decision: Decision | None = None
    score: Score | None = None
    features: tuple[str, ...] | None = None  # None: every column that is not ruled out
    weight: str | None = None
    amount: str | None = None
    filters: tuple[Filter, ...] = ()

    @model_validator(mode="after")
    def _something_to_measure(self) -> Self:
        if self.decision and self.score:
            raise ValueError("Choose a decision column or a score column, not both.")
        if not (self.outcome or self.decision or self.score):
            raise ValueError("Choose an outcome, a decision or a score to compare the groups on.")
        return self

    def without_features_in_roles(self) -> Self:
        """A column that has just been given a role does not stay on as a chosen feature."""
        reserved = self.reserved
        features = self.features and [name for name in self.features if name not in reserved]
        return self.but(features=features)

    @property
    def scope(self) -> str:
        """The filters in words."""
        return "; ".join(one.meaning for one in self.filters if one.meaning)

    @property
    def reserved(self) -> tuple[str, ...]:
        """The columns whose role rules out being a feature, as an amount or a filter does not."""
        return self.but(amount=None, filters=()).columns

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that has a role other than feature."""
        parts = (self.outcome, self.decision, self.score, *self.filters)
        named = (*self.protected.columns, *(part.column for part in parts if part))
        return tuple(dict.fromkeys(name for name in (*named, self.weight, self.amount) if name))


class Split(Settings):
    test_size: Annotated[float, Field(ge=0, le=0.9)] = 0.3
    seed: Seed = 0


class Model(Settings):
    kind: Literal["logistic", "boosted"] = "logistic"
    criterion: Criterion = "demographic-parity"
    ridge: Annotated[float, Field(ge=0, le=1e9)] = 1.0
    reweigh: bool = False
    dropped: tuple[str, ...] = ()


class Step(Settings):
    threshold: float | None  # None approves nobody
    probability: Share = 1.0


class GroupRule(Settings):
    """One threshold for a group, or several with the chance that each is used."""

    group: str
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=8)]

    @model_validator(mode="after")
    def _chances_add_up(self) -> Self:
        if abs(sum(step.probability for step in self.steps) - 1) > 1e-6:
            raise ValueError(f"The probabilities for {quoted(self.group)} must add up to 1.")
        return self


class Policy(Settings):
    """How scores become decisions: a preset, worked out afresh at each lambda, or fixed values."""

    preset: Preset = "start"
    share: Share | None = None  # for "equal-rates"; None: the starting threshold's share
    shared: float | None = None  # for groups with no rule of their own; None: the starting one
    rules: Annotated[tuple[GroupRule, ...], Field(max_length=limits.GROUPS)] = ()


class Screening(Settings):
    """When a group is flagged, and when it is too small to judge."""

    low: Annotated[float, Field(gt=0, le=1)] = 0.8
    high: Annotated[float, Field(ge=1, le=100)] = 1.25
    min_group_size: Annotated[int, Field(ge=1, le=limits.APPLICANTS)] = 30


class Payoffs(Settings):
    """The lender's stakes: for each loan, or for each unit lent when there is an amount column."""

    gain: Payoff = 1000.0
    loss: Payoff = 2000.0


class Stakes(Settings):
    """What a decision means to an applicant, in the lender's currency, and the regulator's rule."""

    approval: Payoff = 1000.0
    default: Payoff = 1500.0
    wrongful_denial: Payoff = 500.0
    rule: Literal["min-di", "max-gap"] = "min-di"
    min_di: Share = 0.8
    max_gap: Share = 0.1


class AuditChoices(Settings):
    """What the audit looks at. None leaves the choice to the data."""

    of_decisions: bool | None = None
    attributes: Annotated[tuple[Attribute, ...], Field(max_length=8)] | None = None
    outcomes: Annotated[tuple[Outcome, ...], Field(max_length=5)] | None = None
    price: str | None = None
    crossed_with: str | None = None
    segment: str | None = None
    controls: tuple[str, ...] = ()


class Target(Settings):
    """What the fixes are compared on."""

    max_gap: Share = 0.05
    for_profit: bool = False


class Likeness(Settings):
    """What the Individuals page takes to be similar, and to be legitimate."""

    similar_in: tuple[str, ...] | None = None  # None: every feature
    lipschitz: Share = 0.25
    legitimate: tuple[str, ...] = ("credit_score",)


class Toy(Settings):
    """The two made-up groups on which the impossibility theorem can be tried by hand."""

    base_rate_a: Annotated[float, Field(ge=0.05, le=0.95)] = 0.7
    base_rate_b: Annotated[float, Field(ge=0.05, le=0.95)] = 0.4
    auc: Annotated[float, Field(ge=0.55, le=1)] = 0.85
    shift: Annotated[float, Field(ge=-6, le=6)] = 0.0  # added to the log-odds of B's scores


class Bookmark(Settings):
    """The reader's place in the lessons, counted from 0."""

    lesson: Annotated[int, Field(ge=0)] = 0
    step: Annotated[int, Field(ge=0)] = 0


class Scenario(Settings):
    version: Literal[1] = 1
    source: Annotated[Source, Field(discriminator="kind")] = Simulation()
    roles: Roles = Roles(
        protected=Attribute(columns=("group",)),
        outcome=Outcome(column="repaid", favorable=("yes",)),
    )
    split: Split = Split()
    model: Model = Model()
    penalty: Annotated[float, Field(ge=0, le=1e6)] = 0.0  # lambda
    policy: Policy = Policy()
    screening: Screening = Screening()
    payoffs: Payoffs = Payoffs()
    stakes: Stakes = Stakes()
    audit: AuditChoices = AuditChoices()
    target: Target = Target()
    individuals: Likeness = Likeness()
    toy: Toy = Toy()
    bookmark: Bookmark = Bookmark()
    show_training: bool = False

    @classmethod
    def from_json(cls, fields: object) -> Self:
        return cls(**checked_version(fields))

    def on_data(self, *names: str) -> Self:
        """Only the data, roles, split and screening, and the named settings: a key for a cache."""
        kept = ("source", "roles", "split", "screening", "show_training", *names)
        return type(self)(**{name: getattr(self, name) for name in kept})

    def to_link(self) -> str:
        """Every setting, defaults included, so that a link outlives a change of default."""
        packed = zlib.compress(self.model_dump_json().encode(), level=9)
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")

    @classmethod
    def from_link(cls, text: str) -> Self:
        unpacker = zlib.decompressobj()
        try:
            packed = base64.urlsafe_b64decode(text + "==")
            fields = json.loads(unpacker.decompress(packed, limits.SCENARIO_BYTES))
        except (ValueError, zlib.error, RecursionError):
            fields = None
        if fields is None or not unpacker.eof:
            raise InputError("This link is damaged or was cut short. Ask for it to be sent again.")
        return cls.from_json(fields)


def checked_version(fields: object) -> dict[str, Any]:
    """Saved fields that this release can read."""
    version = fields.get("version") if isinstance(fields, dict) else None
    if not isinstance(fields, dict) or not isinstance(version, int):
        raise InputError("This was not saved by Fair Lending Lab: it has no version number.")
    if version > VERSION:
        raise InputError(
            f"This was saved by a newer Fair Lending Lab (format {version}; this one reads up to "
            f"{VERSION}). Upgrade to open it."
        )
    return fields
