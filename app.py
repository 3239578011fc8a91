"""Fair Lending Lab: the router and the shell around every page."""

import sys

import streamlit as st

from fairness_core.cli.launch import Launch, read_launch
from pages.common import menu, server, shell


def main(launch: Launch) -> None:
    st.set_page_config("Fair Lending Lab", str(shell.LOGO), "wide", initial_sidebar_state=240)
    shell.run(st.navigation(menu.pages(), expanded=True), launch)


_launch = read_launch(tuple(sys.argv[1:]))
app = st.App(lambda: main(_launch), **server.parts(_launch))
