"""What the server does apart from any visitor: warm up, serve Plotly, and tidy up."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from fairness_core.files import scratch
from fairness_core.scenario import Scenario
from pages.common import courier, live_panel, sources, uploads

_TIDY_SECONDS = 5


async def _plotly_script(_request: Request) -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return FileResponse(str(script), headers=headers, media_type="text/javascript")


ROUTES = [Route(courier.PLOTLY_URL, _plotly_script)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    live_panel.curves(sources.analysis_for(Scenario()))
    # Streamlit collects garbage after every run. What exists by now need never be searched again.
    gc.collect()
    gc.freeze()
    tidying = asyncio.create_task(_tidy_forever())
    yield
    tidying.cancel()
    scratch.close_all()  # a server stopped by a signal runs no exit handlers


async def _tidy_forever() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        uploads.forget_departed()
