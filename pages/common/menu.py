"""The pages, in the menu's order, each with its title and icon."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

_PAGES = {
    "explore": ("Explore", "tune"),
    "data": ("Data", "database"),
    "audit": ("Audit", "fact_check"),
    "models": ("Models", "insights"),
    "compare": ("Compare fixes", "compare_arrows"),
    "stakeholders": ("Stakeholders", "groups"),
    "calibration": ("Calibration", "balance"),
    "individuals": ("Individuals", "person_search"),
    "lessons": ("Lessons", "school"),
    "report": ("Report", "description"),
}


def path(name: str) -> Path:
    return Path(__file__).parent.parent / f"{name}.py"


def pages() -> list[Page]:
    return [
        st.Page(path(name), title=title, icon=f":material/{icon}:", default=name == "explore")
        for name, (title, icon) in _PAGES.items()
    ]
