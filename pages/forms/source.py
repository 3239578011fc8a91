"""Where the rows come from: an upload, a file given at launch, the simulator or an example."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fairness_core.base import limits
from fairness_core.data.examples import EXAMPLES
from fairness_core.data.simulator import HIDDEN, PRESETS, group_names
from fairness_core.scenario import Example, File, SimulatedGroup, Simulation
from pages.common import draft, sources, state, text

_SLIDERS = {
    "credit_link": (
        "Credit score carries the group",
        1.0,
        "How much of the difference in base rates shows up in credit scores.",
    ),
    "neighborhood_link": (
        "Neighborhood reveals the group",
        1.0,
        "Adds a rating that tracks the group and has no effect on repayment: a pure proxy.",
    ),
    "label_bias": (
        "Bias in the records",
        0.9,
        "Outside group A, the share of repaid loans that are recorded as defaults.",
    ),
    "noise": ("Noise", 5.0, "How much of repayment the features cannot predict."),
}


def choose() -> None:
    """Draw a tab for each kind of data source, opening the one most likely to be wanted."""
    current, launched = draft.source(), list(sources.launch_paths())
    tabs = {"Upload": _upload, "Simulate": _simulate, "Examples": _examples}
    opened = {Simulation: "Simulate", Example: "Examples", File: "Upload"}[type(current)]
    if launched:
        tabs = {"Files given at launch": _launched, **tabs}
        if isinstance(current, File) and current.name in launched:
            opened = "Files given at launch"
    # Whoever comes here from the default has a file, more likely than not.
    if current == Simulation():
        opened = "Upload"
    first = st.session_state.setdefault("first source tab", opened)
    for tab, draw in zip(st.tabs(list(tabs), default=first), tabs.values(), strict=True):
        with tab:
            draw()


def _upload() -> None:
    draft.uploader("CSV, Excel, Parquet, Stata, SAS or SPSS. HMDA and FHFA files open as they are.")
    st.caption(
        "Only you can see it, and it is deleted when you leave. "
        "Open larger files with `fairlend PATH`."
    )
    if (last := draft.last_upload()) and isinstance(last.source, File) and last != state.scenario():
        st.button(
            f"Go back to {text.literal(last.source.name)}", on_click=state.adopt, args=(last,)
        )


def _launched() -> None:
    """Draw the select box of the files that were given on the command line."""
    current, names = draft.source(), list(sources.launch_paths())
    name = current.name if isinstance(current, File) and current.name in names else None

    def open_named(chosen: str | None) -> None:
        if chosen:
            draft.open_file(sources.launch_source(chosen))

    st.selectbox("File or folder", names, **state.controlled("launch file", name, open_named))


def _examples() -> None:
    for column, (name, example) in zip(st.columns(len(EXAMPLES)), EXAMPLES.items(), strict=True):
        with column, st.container(border=True, height="stretch"):
            chosen = Example(name=name)
            kind: Any = "primary" if draft.source() == chosen else "secondary"
            st.button(example.title, on_click=draft.open_builtin, args=(chosen,), type=kind)
            text.say(example.about)
            text.aside(example.credit)


def _simulate() -> None:
    """Draw the simulator's presets and settings."""
    current = draft.source()
    settings = current if isinstance(current, Simulation) else Simulation()
    preset = next((name for name, simulation in PRESETS.items() if simulation == current), None)

    def start_from(name: str | None) -> None:
        if name:
            draft.open_builtin(PRESETS[name])

    def binding(name: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            draft.open_builtin(settings.but(**{name: value}))

        return state.controlled(f"simulation {name}", getattr(settings, name), change)

    st.pills("Start from", list(PRESETS), **state.controlled("simulation", preset, start_from))
    groups, world = st.columns(2, gap="large")
    with groups:
        _groups(settings)
    with world, st.grid(2, gap="small"):
        for name, (label, most, meaning) in _SLIDERS.items():
            st.slider(label, 0.0, most, step=0.01, help=meaning, **binding(name))
        if settings.hidden:
            meaning = (
                "How much of the difference in base rates goes by the ZIP code, and not by the "
                "group."
            )
            st.slider(
                "The gap follows the neighborhood",
                0.0,
                1.0,
                step=0.01,
                help=meaning,
                **binding("place_link"),
            )
        _lender(settings, binding)
        st.number_input("Applicants", 100, limits.SIMULATED_ROWS, step=1000, **binding("size"))
        st.number_input("Seed", 0, 2**32 - 1, **binding("seed"))


def _lender(settings: Simulation, binding: Callable[[str], dict[str, Any]]) -> None:
    """Draw the controls for a lender who learns only how its own loans end."""
    meaning = "It adds a score and a decision, and the denied get no outcome, as in a real file."
    st.toggle("A lender sees only its own loans", help=meaning, **binding("has_lender"))
    if settings.has_lender:
        meaning = "How much the lender's officers know that the file does not hold."
        st.slider("Officers' insight", 0.0, 1.0, step=0.01, help=meaning, **binding("insight"))
        meaning = "Adds truly_repaid. Make it the outcome to see what a fix really costs."
        st.toggle("Show who would have repaid", help=meaning, **binding("shows_truth"))


def _groups(settings: Simulation) -> None:
    """Draw the controls for the simulated groups: their number, sizes and base rates."""

    def resize(count: int) -> None:
        added = [SimulatedGroup(share=settings.groups[-1].share, base_rate=0.6)] * count
        draft.open_builtin(settings.but(groups=[*settings.groups, *added][:count]))

    def binding(group: int, name: str) -> dict[str, Any]:
        def change(value: float) -> None:
            groups = list(settings.groups)
            groups[group] = groups[group].but(**{name: value})
            draft.open_builtin(settings.but(groups=groups))

        return state.controlled(
            f"group {group} {name}", getattr(settings.groups[group], name), change
        )

    def hide(hidden: bool) -> None:
        groups = (HIDDEN if hidden else Simulation()).groups
        draft.open_builtin(settings.but(hidden=hidden, groups=groups))

    st.toggle(
        "Hide the group behind surnames and ZIP codes",
        help=(
            "The groups become the Census's six, in the nation's shares. Their base rates are "
            "made up."
        ),
        **state.controlled("hidden", settings.hidden, hide),
    )
    if not settings.hidden:
        count = state.controlled("simulated groups", len(settings.groups), resize)
        st.segmented_control("Groups", range(2, 7), required=True, **count)
    for group, name in enumerate(group_names(settings)):
        share, rate = st.columns(2)
        share.slider(f"Relative size of {name}", 0.01, 1.0, step=0.01, **binding(group, "share"))
        rate.slider(f"Base rate of {name}", 0.01, 0.99, step=0.01, **binding(group, "base_rate"))
