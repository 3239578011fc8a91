import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="package")
def browser():
    if not driver.BROWSER:
        (pytest.fail if os.environ.get("FAIRLEND_REQUIRE_TOOLS") else pytest.skip)("no Chromium")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with driver.serving() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Make visitors. None of them may meet a script error or call another host."""
    visitors = []

    def new_visitor(at=server, **context):
        visitors.append(driver.Visitor(browser, at, **context))
        return visitors[-1]

    seen = len(server.log)
    yield new_visitor
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.faults == []
    assert "Traceback" not in server.log[seen:]
