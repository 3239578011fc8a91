"""Thirty visitors for five minutes, a third of them uploading: errors, leaks and memory."""

import asyncio
import re
import time

import numpy as np
import polars as pl
import psutil

from benchmarks.clients import Client
from benchmarks.inputs import Loans
from benchmarks.measuring import Run, heading, row
from tests.browser import driver

VISITORS, MINUTES = 30, 5


def run(run: Run) -> None:
    with driver.serving(environment={"FAIRLEND_GRACE_SECONDS": "5"}) as server:
        asyncio.run(_class(server, run.seed))
        assert "Traceback" not in server.log, server.log


async def _class(server: driver.Server, seed: int) -> None:
    def report(when: str) -> None:
        memory = psutil.Process(server.pid).memory_info().rss / 1e6
        row(when, sum(runs), f"{memory:,.0f} MB", len(list(server.folder.glob("fairlend-*/*"))))

    runs, end = [0] * VISITORS, time.monotonic() + 60 * MINUTES
    heading("When", "Page runs so far", "Server memory", "Temporary files")
    report("start")
    visits = asyncio.gather(*(_visit(server, seed, at, end, runs) for at in range(VISITORS)))
    for minute in range(1, MINUTES + 1):
        await asyncio.wait([visits], timeout=60)
        report(f"minute {minute}")
    await visits
    await asyncio.sleep(20)
    report("20 s after all have left")


async def _visit(
    server: driver.Server, seed: int, number: int, end: float, runs: list[int]
) -> None:
    """Each stay ends in a dropped connection, sometimes in the middle of a run."""
    rng = np.random.default_rng([seed, number])
    while time.monotonic() < end:
        client = await Client.open(server.url)
        if number % 3 == 0:
            loans = Loans.draw(int(rng.integers(10**6)), 20_000).frame()
            marked = loans.with_columns(pl.format(f"owner{number}x{{}}", "race").alias("race"))
            await client.upload(marked.write_csv().encode())
        for _ in range(6):
            await client.run(page=rng.choice(list(driver.PAGES.values())[1:]))
            await client.run()
            await client.release_slider(rng.choice(np.arange(11, 90, 2)) / 100)
            runs[number] += 3
            await asyncio.sleep(rng.uniform(1, 8))
            if time.monotonic() > end:
                break
        owners = set(map(int, re.findall(rb"owner(\d+)x", client.received)))
        assert owners == ({number} if number % 3 == 0 else set()), (number, owners)
        interrupted = asyncio.create_task(client.run(page="compare"))
        await asyncio.sleep(0.1)
        interrupted.cancel()
        client.socket.transport.abort()
