from fairness_core.render.wording import number
from tests.browser.driver import download, pin
from tests.helpers import sheets
from tests.saved_files import LOANS

NAMES = ["<b>Soft</b> $x$ *penalty*", "=SUM(A1)"]


def test_from_upload_to_export_with_the_same_numbers_throughout(visit, fairlend, tmp_path):
    author, tiles = visit().open_file(LOANS).go("Explore").settled(), []
    for name, move in zip(
        NAMES,
        [lambda: author.type("Lambda, typed", 0.3), lambda: author.click("Equal approval rates")],
        strict=True,
    ):
        tiles.append(move().settled().page.locator(".lp-tile b").all_inner_texts())
        pin(author, name, "![a](http://127.0.0.1:9/a.png)")
    options = author.go("Report").pick("Recommend", NAMES[0]).rows("Options")
    author.page.get_by_label("Because").fill("One rule.")  # and no Enter before the download
    assert [[row[0], *row[7:9], *row[4:6], row[2]] for row in options[1:]] == [
        [name, *tile[:5]] for name, tile in zip(NAMES, tiles, strict=True)
    ]
    assert NAMES[1] not in author.page.url
    saved = download(author, "Save the review", tmp_path / "review.json")
    author.page.reload()
    assert author.wait().upload(LOANS, "Upload the file").rows("Options") == options

    reader = visit(own_tab=True).open("report").upload(saved)
    assert 'made on "loans.csv"' in reader.text
    assert reader.upload(LOANS, "Upload the loan file").rows("Options") == options
    workbook = sheets(download(reader, "Workbook", tmp_path / "page.xlsx"))
    report = download(reader, "Report (HTML)", tmp_path / "page.html")
    for suffix in "xlsx", "html":
        fairlend.run("report", LOANS, f"--scenario {saved} -o {tmp_path}/cli.{suffix}")
    assert sheets(tmp_path / "cli.xlsx") == workbook
    assert (tmp_path / "cli.html").read_bytes() == report.read_bytes()
    assert [number(row[7]) for row in workbook["Options"][1:]] == [row[7] for row in options]

    requests = []
    reader.page.on("request", lambda request: requests.append(request.url))
    reader.page.goto(report.as_uri())
    reader.page.locator(".main-svg").last.wait_for()
    assert (reader.rows("Options"), requests) == (options, [report.as_uri()])
    assert reader.page.locator(".js-plotly-plot").count() == 10
    assert f"Recommended: {NAMES[0]}. One rule." in reader.page.inner_text("main")
