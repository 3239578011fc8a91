"""What the server does apart from any visitor: warm up, say where it is, serve Plotly, and tidy."""

import asyncio
import gc
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import Any

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from fairness_core.base import memory
from fairness_core.cli import signals
from fairness_core.cli.launch import Launch
from fairness_core.files import scratch
from fairness_core.files.shelf import SHELF
from fairness_core.scenario import Scenario
from pages.common import courier, intake, live_panel, sources, uploads, visitors
from pages.common.access import Doorkeeper, access

_TIDY_SECONDS = 5


def parts(launch: Launch) -> dict[str, Any]:
    """For `st.App`, which Streamlit must find by name in app.py."""
    return {
        "lifespan": partial(_lifespan, launch),
        "routes": [Route(f"/{{base:path}}{courier.PLOTLY_URL}", _plotly_script)],
        "middleware": [Middleware(Doorkeeper, launch.is_public), Middleware(intake.Intake)],
    }


async def _plotly_script(_request: Request) -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return FileResponse(str(script), headers=headers, media_type="text/javascript")


@asynccontextmanager
async def _lifespan(launch: Launch, _app: object) -> AsyncIterator[None]:
    signals.terminate_on_hangup()
    scratch.sweep()
    live_panel.curves(sources.analysis_for(Scenario()))
    # What exists by now need never be searched for garbage again.
    gc.collect()
    gc.freeze()
    print(access(launch.is_public).notice(launch), flush=True)
    if launch.opens_browser:
        threading.Timer(0.3, webbrowser.open, access(launch.is_public).links()[:1]).start()
    tidying = asyncio.create_task(_tidy_forever())
    try:
        yield
    finally:
        tidying.cancel()
        scratch.close_all()  # a server stopped by a signal runs no exit handlers


async def _tidy_forever() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        intake.drop_unclaimed()
        await asyncio.to_thread(_let_go, visitors.departed())


def _let_go(departed: list[visitors.Visitor]) -> None:
    for visitor in departed:
        uploads.keep_only(visitor, set())
    SHELF.tidy(visitors.GRACE_SECONDS, {Scenario().source, *visitors.tables_on_show()})
    if departed or visitors.tables_on_show():
        memory.give_back()
