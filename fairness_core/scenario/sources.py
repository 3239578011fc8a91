"""Where the rows come from: the simulator, a bundled example or a file."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from fairness_core.base import limits
from fairness_core.scenario.settings import Labels, Seed, Settings, Share

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class SimulatedGroup(Settings):
    share: Annotated[float, Field(ge=0.01, le=1)]
    base_rate: Annotated[float, Field(ge=0.01, le=0.99)]


class Simulation(Settings):
    """Settings of the simulator. The defaults are the default scenario."""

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
    hidden: bool = False  # behind surnames and ZIP codes; the groups are then the Census's six
    place_link: Share = 0.0  # if so, how much of a group's effect works through its areas
    has_lender: bool = False  # who scores the applicants, and learns only its own loans' outcomes
    insight: Share = 0.0  # if so, how much its officers see of what the file does not hold
    shows_truth: bool = False  # and whether the file also says who would have repaid

    @model_validator(mode="after")
    def _census_groups(self) -> Self:
        if self.hidden and len(self.groups) != 6:
            raise ValueError("Groups that are hidden behind names are the Census's, so give six.")
        return self


class Example(Settings):
    kind: Literal["example"] = "example"
    name: Literal["textbook", "german-credit", "fannie-mae-2008"]


class Reading(Settings):
    """How a file is read. Whatever is None is worked out from the content.

    Parameters
    ----------
    sheet, encoding, separator, header_row, first_row, footer_rows, decimal, layout, keep_totals
        As the command line's options of those names.
    missing, not_missing : a text, or several
        Cells that also mean missing, and ones that do not. "score=8888" is for that column alone.

    Examples
    --------
    >>> Reading(missing="score=8888").missing
    ('score=8888',)
    """

    sheet: str | None = None
    encoding: str | None = None
    separator: Annotated[str, Field(pattern=r"^[\t -!#-~]$")] | None = None
    header_row: Annotated[int, Field(ge=0, le=1000)] | None = None  # 0: there is no header
    first_row: Annotated[int, Field(ge=1, le=1000)] | None = None
    footer_rows: Annotated[int, Field(ge=0, le=1000)] | None = None  # empty lines do not count
    decimal: Literal[".", ","] | None = None
    layout: str | None = None
    keep_totals: bool = False
    missing: Labels = ()
    not_missing: Labels = ()

    if TYPE_CHECKING:  # what is accepted is wider than what is kept

        def __init__(
            self, *, missing: ArrayLike = (), not_missing: ArrayLike = (), **others: Any
        ) -> None: ...

    def markers(self) -> "Reading":
        """Return a reading with only the settings that say what is missing and what is not.

        These hold for the same data in any other format.
        """
        return Reading(missing=self.missing, not_missing=self.not_missing)


class File(Settings):
    """A file known by its content. The name is for display and is never opened as a path."""

    kind: Literal["file"] = "file"
    name: str
    digest: str
    reading: Reading = Reading()


Source = Simulation | Example | File
