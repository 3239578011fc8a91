"""Simulated applicants from a known causal model.

    group ──> credit_score ──────────────┐
    group ───────────────────────────────┼──> repays ──> repaid (as recorded)
    income, debt_to_income, years_employed┘              ^
    group ──> neighborhood_rating              group ────┘ (label bias)

An applicant repays when 0.8 credit + 0.5 income - 0.15 debt + 0.1 tenure + shift(group) + noise
is positive, with each feature a standard normal before it is put on a lending scale.

A simulated lender scores applicants on those four features, and approves a chance of repayment from
0.6. With insight, its officers also see part of the noise. It learns only how its own loans end.

Hidden groups each draw a surname and a ZIP code as that group does in the Census.
"""

import string
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import polars as pl
import scipy

from fairness_core.base.arrays import Ints
from fairness_core.data import census
from fairness_core.inspection.vocabulary import CENSUS_GROUPS, TRUE_OUTCOME
from fairness_core.scenario import (
    Attribute,
    Decision,
    Roles,
    Scenario,
    Score,
    SimulatedGroup,
    Simulation,
)

_EFFECTS = {"credit": 0.8, "income": 0.5, "debt": -0.15, "tenure": 0.1}
LENDERS_CUTOFF = 0.6
_PURPOSES = ("car", "home improvement", "debt consolidation", "education")


def _groups(*base_rates: float) -> tuple[SimulatedGroup, ...]:
    share = round(1 / len(base_rates), 2)
    return tuple(SimulatedGroup(share=share, base_rate=rate) for rate in base_rates)


HIDDEN = Simulation(
    hidden=True,
    groups=[  # the nation's shares, with made-up base rates
        SimulatedGroup(share=share, base_rate=rate)
        for share, rate in zip(
            (0.63, 0.12, 0.16, 0.06, 0.01, 0.02), (0.74, 0.55, 0.64, 0.74, 0.64, 0.7), strict=True
        )
    ],
    size=100_000,
)
WITH_A_LENDER = Simulation(has_lender=True, insight=0.3)
PRESETS = {
    "Two groups, unequal base rates": Simulation(),
    "Equal base rates": Simulation(groups=_groups(0.65, 0.65)),
    "Three groups at 0.7, 0.5 and 0.3": Simulation(groups=_groups(0.7, 0.5, 0.3)),
    "Biased labels": Simulation(groups=_groups(0.7, 0.7), label_bias=0.3, neighborhood_link=0.7),
    "A lender who sees only its own loans": WITH_A_LENDER,
    "Race hidden behind names": HIDDEN,
}


@dataclass(frozen=True)
class Population:
    """Each applicant's group, and everything about them that the group does not cause."""

    settings: Simulation
    group: Ints
    traits: dict[str, np.ndarray]

    @classmethod
    def draw(cls, settings: Simulation) -> "Population":
        """Draw the applicants at random, from the settings' seed."""
        rng = np.random.default_rng(settings.seed)
        shares = np.cumsum([group.share for group in settings.groups])
        sizes = np.diff(np.rint(shares / shares[-1] * settings.size).astype(int), prepend=0)
        group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        normal = [*_EFFECTS, "neighborhood", "amount", "luck"]
        traits: dict[str, np.ndarray] = {
            name: rng.standard_normal(settings.size) for name in normal
        }
        traits |= {name: rng.random(settings.size) for name in ("purpose", "record")}
        if settings.hidden:
            traits |= {
                "surname": census.surnames().draw(group, rng),
                "area": census.areas().draw(group, rng),
            }
        if settings.has_lender:
            traits["mood"] = rng.standard_normal(settings.size)
        return cls(settings, group, traits)

    def only(self, rows: Ints) -> "Population":
        traits = {name: values[rows] for name, values in self.traits.items()}
        return Population(self.settings, self.group[rows], traits)

    def records(self, group: Ints | None = None) -> pl.DataFrame:
        """Build the loan file as it is, or as it would be with the same people in `group`."""
        settings, traits = self.settings, self.traits
        group = self.group if group is None else group
        spread = np.hypot(np.linalg.norm(list(_EFFECTS.values())), settings.noise)
        means = spread * np.array(
            [NormalDist().inv_cdf(simulated.base_rate) for simulated in settings.groups]
        )
        standing = means[group]
        if settings.hidden:
            of_the_area = (means @ census.areas().shares)[traits["area"]]
            standing = standing + settings.place_link * (of_the_area - standing)
        carried = settings.credit_link * (standing - means.mean())
        credit = traits["credit"] + carried / _EFFECTS["credit"]
        creditworthiness = (
            sum(effect * traits[name] for name, effect in _EFFECTS.items()) + standing
        )
        repays = creditworthiness + settings.noise * traits["luck"] > 0
        misrecorded = (group > 0) & (traits["record"] < settings.label_bias)

        columns = {
            **self._identity(group),
            "credit_score": np.round(680 + 40 * credit).astype(int),
            "income": np.round(np.maximum(70_000 + 17_000 * traits["income"], 5_000), -2).astype(
                int
            ),
            "debt_to_income": np.round(np.maximum(0.34 + 0.07 * traits["debt"], 0), 3),
            "years_employed": np.round(np.maximum(9 + 3 * traits["tenure"], 0), 1),
            "loan_amount": np.round(15_000 * np.exp(0.4 * traits["amount"]), -2).astype(int),
            "purpose": pl.Series(_PURPOSES).gather(
                (traits["purpose"] * len(_PURPOSES)).astype(int)
            ),
        }
        if settings.neighborhood_link:
            place = np.linspace(1.5, -1.5, len(means))[group] * settings.neighborhood_link
            columns["neighborhood_rating"] = np.round(50 + 10 * (traits["neighborhood"] + place), 1)
        repaid = _yes_or_no(repays & ~misrecorded)
        if settings.has_lender:
            on_file = creditworthiness - standing + means.mean() + carried
            insight = settings.insight  # the correlation of what officers see with the luck
            impression = insight * traits["luck"] + np.sqrt(1 - insight**2) * traits["mood"]
            seen = insight * settings.noise * impression
            score, judgment = (
                scipy.special.ndtr(known / max(settings.noise, 0.1)).round(4)
                for known in (on_file, on_file + seen)
            )
            is_approved = judgment >= LENDERS_CUTOFF
            decision = pl.Series(["denied", "approved"]).gather(is_approved.astype(np.uint8))
            columns |= {"lender_score": score, "decision": decision}
            repaid = repaid.set(pl.Series(~is_approved), None)
        if settings.label_bias or (settings.has_lender and settings.shows_truth):
            columns[TRUE_OUTCOME] = _yes_or_no(repays)
        return pl.DataFrame({**columns, "repaid": repaid})

    def _identity(self, group: Ints) -> dict[str, pl.Series]:
        """Return the group's column or, if groups are hidden, surname, ZIP code and true race."""
        names = pl.Series(group_names(self.settings)).gather(group)
        if not self.settings.hidden:
            return {"group": names}
        surnames = pl.concat([census.surnames().keys.str.to_titlecase(), pl.Series(["Unlisted"])])
        codes = census.areas().keys.cast(pl.String).str.zfill(5)
        return {
            "surname": surnames.gather(self.traits["surname"]),
            "zip": codes.gather(self.traits["area"]),
            "true_race": names,
        }


def roles_of(settings: Simulation) -> Roles:
    """Return the roles of a simulated file's columns."""
    roles = Scenario().roles.but(protected=attribute_of(settings))
    if not settings.has_lender:
        return roles
    return roles.but(
        decision=Decision(column="decision", approved="approved"),
        score=Score(column="lender_score", cutoff=LENDERS_CUTOFF, lower_is_better=False),
    )


def attribute_of(settings: Simulation) -> Attribute:
    """Return the protected attribute of a simulated file, estimated if the groups are hidden."""
    if settings.hidden:
        return Attribute.estimated(surname="surname", zip="zip")
    return Attribute(columns="group")


def causal_edges(settings: Simulation) -> list[tuple[str, str]]:
    """List (cause, effect) for each arrow that these settings leave in the causal graph."""
    unequal = len({group.base_rate for group in settings.groups}) > 1
    from_group = {
        "credit_score": unequal and settings.credit_link > 0,
        "neighborhood_rating": settings.neighborhood_link > 0,
        "repaid": (unequal and settings.credit_link < 1) or settings.label_bias > 0,
    }
    causes = ("credit_score", "income", "debt_to_income", "years_employed")
    edges = [("group", effect) for effect, is_linked in from_group.items() if is_linked]
    return edges + [(cause, "repaid") for cause in causes]


def group_names(settings: Simulation) -> list[str]:
    return list(
        CENSUS_GROUPS if settings.hidden else string.ascii_uppercase[: len(settings.groups)]
    )


def _yes_or_no(answers: np.ndarray) -> pl.Series:
    return pl.Series(["no", "yes"]).gather(answers.astype(np.uint8))
