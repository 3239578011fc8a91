"""Fair Lending Lab: the router and the shell around every page."""

from pathlib import Path

import streamlit as st

from pages.common import server, shell

ROOT = Path(__file__).parent
PAGES = {
    "explore": ("Explore", "tune"),
    "data": ("Data", "database"),
    "audit": ("Audit", "fact_check"),
    "compare": ("Compare fixes", "compare_arrows"),
    "stakeholders": ("Stakeholders", "groups"),
    "calibration": ("Calibration", "balance"),
    "individuals": ("Individuals", "person_search"),
    "lessons": ("Lessons", "school"),
    "report": ("Report", "description"),
}


def main() -> None:
    st.set_page_config("Fair Lending Lab", str(shell.LOGO), "wide", initial_sidebar_state=240)
    pages = [
        st.Page(
            ROOT / "pages" / f"{name}.py",
            title=title,
            icon=f":material/{icon}:",
            default=name == "explore",
        )
        for name, (title, icon) in PAGES.items()
    ]
    shell.run(st.navigation(pages))


app = st.App(main, lifespan=server.lifespan, routes=server.ROUTES)
