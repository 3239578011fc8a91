"""Lessons: short steps, each with a question, a live figure, something to try and an answer."""

import os
from operator import attrgetter
from pathlib import Path

import streamlit as st

from fairness_core.analysis import Analysis
from fairness_core.cli.launch import LESSONS_VARIABLE
from fairness_core.errors import InputError, quoted
from fairness_core.scenario import File, Scenario
from fairness_core.tables.display import Display
from fairness_core.teaching.facts import fill_in
from fairness_core.teaching.figures import FIGURES
from fairness_core.teaching.lesson import Lesson, Step, lesson_files, read_lesson
from pages.common import sources, state, text, widgets


def analysis_of(scenario: Scenario) -> Analysis:
    return Analysis(sources.table_for(scenario.source), scenario)


def open_file_fits(step: Step) -> bool:
    source = state.scenario().source
    if not (step.open_file_if and isinstance(source, File)):
        return False
    layout = sources.table_for(source).layout
    return layout is not None and layout.name.startswith(step.open_file_if)


def tried(step: Step, scenario: Scenario, key: str) -> Scenario:
    """The scenario as the reader has changed it. It stays here until they follow the link."""
    if step.buttons:
        names = list(step.buttons)
        name = st.segmented_control(
            "Try", names, default=names[0], required=True, key=key, label_visibility="collapsed"
        )
        scenario = scenario.merged(step.buttons[name or names[0]])
    if slider := step.slider:
        try:
            start = min(max(float(attrgetter(slider.setting)(scenario)), slider.low), slider.high)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(
                f"The slider's setting {quoted(slider.setting)} is not a number."
            ) from error
        value = st.slider(
            slider.label, slider.low, slider.high, start, slider.step, key=f"{key} slider"
        )
        scenario = scenario.with_setting(slider.setting, value)
    return scenario


def show(lesson: Lesson, step: Step, key: str, on_own_data: bool) -> None:
    own = state.scenario() if on_own_data or open_file_fits(step) else None
    start = analysis_of(lesson.scenario(step, own))
    text.heading(step.question)
    words, picture = st.columns([2, 3], gap="large")
    with words:
        text.say(fill_in(step.text, start))
        text.notice(f"Try it: {fill_in(step.try_this, start)}")
        now = analysis_of(tried(step, start.scenario, key))
        with st.expander("Show the answer", key=f"{key} answer", on_change="rerun") as answer:
            if answer.open:
                text.say(fill_in(step.answer, start))
        st.page_link(
            f"pages/{step.page}.py",
            label="Open this exact scenario",
            icon=":material/arrow_forward:",
            query_params={"scenario": now.scenario.to_link()}
            | ({"tab": step.tab} if step.tab else {}),
        )
    with picture:
        if isinstance(figure := FIGURES[step.figure](now), Display):
            widgets.table(figure)
        else:
            widgets.chart(figure.update_layout(widgets.PROJECTED), step.question)


def turn_to(step: int) -> None:
    st.session_state["step"] = step


st.title("Lessons", anchor=False)
own_folder = os.environ.get(LESSONS_VARIABLE)
lessons: dict[str, Lesson] = {}
for path in lesson_files(Path(own_folder) if own_folder else None):
    with widgets.explained():
        one = read_lesson(path)
        lessons[f"{len(lessons) + 1}. {one.title}"] = one

with st.container(horizontal=True, vertical_alignment="bottom"):
    title = st.selectbox(
        "Lesson", list(lessons), key="lesson", bind="query-params", on_change=turn_to, args=(1,)
    )
    lesson = lessons[title]
    last = len(lesson.steps)
    number = min(
        st.number_input(f"Step, of {last}", 1, key="step", bind="query-params", width=110), last
    )
    st.button("Back", on_click=turn_to, args=(number - 1,), disabled=number == 1)
    st.button("Next", on_click=turn_to, args=(number + 1,), disabled=number == last, type="primary")
    on_own_data = lesson.any_data and st.toggle("Use the data in the sidebar")

with st.container(key="lesson-step"), widgets.explained():
    show(lesson, lesson.steps[number - 1], f"{title} {number}", on_own_data)
