"""Changes of data and roles, which take force only once they work.

A user must pass through settings that do not, such as no favorable value while picking another.
Until then the change is a draft, and the data and settings already loaded stay. Roles that were
proposed for a file also wait until the user confirms them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from fairness_core.base.errors import InputError
from fairness_core.data.examples import starting_scenario
from fairness_core.data.simulator import roles_of
from fairness_core.hosting import uploads, visitors
from fairness_core.inspection import proposal
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.data.edits.result import Edited, apply_edit
from fairness_core.questions.data.edits.words import losses_in_words
from fairness_core.scenario import Example, File, Scenario, Simulation, Source
from pages.common import proposed, sources, state

_DRAFT, _UPLOADS, _LAST_UPLOAD = "draft", "uploads so far", "last upload"
_UNCONFIRMED, _PROBLEM = "unconfirmed", "problem with the draft"
_THEN = "once in force"


class OpenQuestionError(InputError):
    """The form is unfinished, which is no mistake."""


class UnconfirmedError(InputError):
    """The roles work, but only the user knows whether they are what the file means."""

    def __init__(self, trial: Analysis) -> None:
        super().__init__("Confirm what its columns mean.")
        self.trial = trial


def pending() -> dict[str, Any] | None:
    """Return the scenario's fields that the draft would change, or None if there is no draft.

    Its roles are None until they are proposed.
    """
    return st.session_state.get(_DRAFT)


def source() -> Source:
    """Return the draft's data source, or else the one in force."""
    return (pending() or {}).get("source", state.scenario().source)


def roles() -> dict[str, Any] | None:
    """Return the roles as the form holds them: the draft's, or else those in force."""
    changes = pending() or {}
    return changes["roles"] if "roles" in changes else proposed.of(state.scenario().roles)


def propose(**changes: Any) -> None:
    """Add changes of the scenario's fields to the draft."""
    st.session_state[_DRAFT] = (pending() or {}) | changes


def change_roles(**changes: Any) -> None:
    propose(roles=(roles() or {}) | changes)


def open_builtin(chosen: Simulation | Example) -> None:
    """Start a draft that opens a simulation or an example.

    One simulation has the same features as another, so the settings carry over between them.
    """
    if isinstance(chosen, Simulation) and isinstance(source(), Simulation):
        before = source()
        assert isinstance(before, Simulation)
        propose(source=chosen)
        old, new = (roles_of(settings).model_dump() for settings in (before, chosen))
        if changed := {role: new[role] for role in new if new[role] != old[role]}:
            change_roles(**changed)
    elif chosen == state.scenario().source:
        discard()
    else:
        open_scenario(starting_scenario(chosen))


def open_scenario(scenario: Scenario, then: Callable[[], None] | None = None) -> None:
    """Start a draft that replaces the whole scenario. `then` is called once it is in force."""
    st.session_state[_DRAFT] = dict(scenario) | {"roles": scenario.roles.model_dump(), _THEN: then}


def open_file(chosen: File) -> None:
    """Start a draft that opens a file afresh. The scenario's own file keeps its settings."""
    current = state.scenario().source
    if isinstance(current, File) and current.digest == chosen.digest:
        discard()
    else:
        st.session_state[_DRAFT] = dict(Scenario(source=chosen)) | {"roles": None}


def is_unconfirmed() -> bool:
    """Return whether the draft is waiting for the user to confirm the proposed roles."""
    return _UNCONFIRMED in (pending() or {})


def problem() -> InputError | None:
    """Return why the draft is not in force, as of the last `settle`."""
    return st.session_state.get(_PROBLEM)


def confirm() -> None:
    """Mark the proposed roles as confirmed, so that the next `settle` can adopt them."""
    (pending() or {}).pop(_UNCONFIRMED, None)


def scenario() -> Scenario:
    """Return the scenario with the draft applied. Raise `InputError` if that is unfinished."""
    changes = {
        name: value
        for name, value in (pending() or {}).items()
        if name not in (_UNCONFIRMED, _THEN)
    }
    return state.scenario().but(**changes)


def discard() -> None:
    st.session_state.pop(_DRAFT, None)


def settle() -> None:
    """Put the draft in force if it works, or else record why not. Release unused uploads."""
    st.session_state.pop(_PROBLEM, None)
    if draft := pending():
        try:
            _adopt(draft)
        except InputError as error:
            st.session_state[_PROBLEM] = error
            if roles() is None and error.setting:  # the file opens once the user says how
                draft[_UNCONFIRMED] = True
        else:
            st.rerun()
    if isinstance(in_force := state.scenario().source, File) and uploads.holds(in_force):
        st.session_state[_LAST_UPLOAD] = state.scenario()
    kept = [source(), getattr(last_upload(), "source", None)]
    uploads.keep_only(visitors.current(), {file.digest for file in kept if isinstance(file, File)})


def _adopt(draft: dict[str, Any]) -> None:
    """Put the draft in force, first proposing roles if it has none.

    Raise an `InputError` if it is unfinished, unconfirmed or does not work on the data.
    """
    table, before = sources.table_for(source()), state.scenario()
    if (fields := roles()) is None:
        suggested = proposal.propose(table)
        fields = draft["roles"] = proposed.roles(suggested)
        confirm()
        if suggested.questions:
            draft[_UNCONFIRMED] = True
    is_an_edit = not draft.keys() >= Scenario.model_fields.keys()
    if (is_an_edit or is_unconfirmed()) and (question := proposed.open_question(fields)):
        raise OpenQuestionError(question)
    edited = Edited(scenario(), {})
    if is_an_edit:
        edited = apply_edit(before, edited.scenario, table)
    trial = Analysis(table, edited.scenario)
    if is_unconfirmed():
        raise UnconfirmedError(trial)
    state.adopt(edited.scenario)
    if edited.lost:
        state.offer_undo(losses_in_words(edited), partial(state.adopt, before))
    if then := draft.get(_THEN):
        then()
    discard()


def last_upload() -> Scenario | None:
    """Return the latest scenario that used an uploaded file.

    Only another upload replaces it, so a look at an example loses nothing.
    """
    return st.session_state.get(_LAST_UPLOAD)


def uploader(label: str, opener: Callable[[File], None] = open_file) -> None:
    """Draw a file uploader that empties itself, as the file moves to the visitor's own store."""
    key = f"upload {st.session_state.get(_UPLOADS, 0)}"

    def receive() -> None:
        if file := st.session_state.get(key):
            st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
            try:
                opener(uploads.store(file))
            except InputError as error:
                state.report_problem(error)

    st.file_uploader(label, key=key, on_change=receive)


def binding(key: str, value: Any, changes: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    """Bind a widget to the draft's roles. `changes` maps a new value to the roles to set."""

    def apply(new: Any) -> None:
        try:
            change_roles(**changes(new))
        except InputError as error:
            state.report_problem(error)

    return state.controlled(key, value, apply)
