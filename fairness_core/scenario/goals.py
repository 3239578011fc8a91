"""What options are judged by: the lender's payoffs, the applicants' stakes and a target gap."""

from typing import Annotated, Literal, Self

from pydantic import Field

from fairness_core.scenario.settings import Settings, Share

Payoff = Annotated[float, Field(ge=0, le=1e12)]


class Payoffs(Settings):
    """The lender's stakes: for each loan, or for each unit lent when there is an amount column."""

    gain: Payoff = 1000.0
    loss: Payoff = 2000.0

    @classmethod
    def usual(cls, per_unit_lent: bool) -> Self:
        """Return the default payoffs, for each unit lent or else for each loan."""
        return cls(gain=0.1, loss=0.2) if per_unit_lent else cls()


class Stakes(Settings):
    """What a decision means to an applicant, in the lender's currency, and the regulator's rule."""

    approval: Payoff = 1000.0
    default: Payoff = 1500.0
    wrongful_denial: Payoff = 500.0
    rule: Literal["min-di", "max-gap"] = "min-di"
    min_di: Share = 0.8
    max_gap: Share = 0.1


class Target(Settings):
    """What the fixes are compared on."""

    max_gap: Share = 0.05
    for_profit: bool = False
    # Given, it starts a search for an alternative that gives up at most this much: a fraction of
    # the decisions' accuracy, or of the baseline's profit.
    accepted_loss: Share | None = None
    any_direction: bool = False  # whether a candidate may reverse a feature's evident direction
