"""fleet.html in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import html
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.compare import compared
from support.report import PASSWD, bootstrap, down, entry, finding, hostile, large, lost, pod, pruned, report

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]

FLEET = compared(
    report(
        east=entry(finding(), pod(1), version="4.10.2"),
        old=entry(pruned(), version="4.9.0", fields={PASSWD: "pruned"}),
        fine=entry(finding(severity="info", code="labels_differ")),
        edge=down(),
        lost=lost(),
        node=bootstrap(0, 10, None, 40),
    ),
    report(east=entry(finding(), pod(2)), edge=down(), lost=lost(), node=bootstrap(0), old=entry(pruned())),
)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any error, dialog or further request fails the test."""
    path, trouble, pages = tmp_path / "fleet.html", [], []

    def show(fleet, **options):
        path.write_text(html.render(fleet), encoding="utf-8", errors="replace")
        page = browser.new_page(**options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda detail: trouble.append(detail))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield show
    for page in pages:
        page.close()
    assert trouble == []


def names(page, section="clusters"):
    return page.locator(f"#{section} tbody th:visible").all_inner_texts()


def test_totals_come_first_and_the_worst_clusters_next(show):
    page = show(FLEET)
    tiles = [" ".join(text.split()) for text in page.locator(".tile").all_inner_texts()]
    assert tiles == ["1 clean", "3 with findings", "1 incomplete", "1 not run"]
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert sections == ["clusters", "matrix", "findings", "changes", "bootstraps", "resolved"]
    assert names(page) == ["edge", "lost", "old", "node", "east", "fine"]
    assert page.locator("#matrix tbody tr").first.inner_text().split() == ["old", "4.9.0", "pruned"]
    assert "Upgrade the cluster." in page.locator("#findings details", has_text="pruned").inner_text()


def test_no_state_is_told_by_colour_alone(show):
    script = "all => all.map(mark => [getComputedStyle(mark, '::before').content, mark.textContent])"
    marks = show(FLEET).eval_on_selector_all(".mark", script)
    assert len(marks) > 40
    assert [mark for mark in marks if len(mark[0]) != len('"x"') or not mark[1].strip()] == []


def test_filters_narrow_every_section(show):
    page = show(FLEET)
    page.fill("#search", "INSTALLER-1")
    assert names(page) == names(page, "findings") == names(page, "changes") == ["east"]
    assert not page.locator("article").is_visible()
    page.fill("#search", "4.9")
    assert names(page) == names(page, "matrix") == ["old"]
    page.click("text=Clear")
    page.select_option("#severity", "error")
    assert names(page) == names(page, "findings") == ["old", "node"]
    page.click("text=Clear")
    page.check("#only-new")
    assert names(page, "findings") == ["east"]
    page.click("text=Clear")
    page.click(".tile >> text=incomplete")
    page.click(".tile >> text=not run")
    assert names(page) == ["edge", "lost"]
    assert page.inner_text("#filtered") == "Filtered: 2 of 6 clusters match."
    page.click("text=Clear")
    page.click(".pick >> text=east")
    assert names(page, "findings") == ["east", "east"]


def test_versions_sort_as_versions_and_checks_by_severity(show):
    page = show(FLEET)
    page.click("#clusters th >> text=Version")
    assert names(page)[-3:] == ["old", "east", "fine"]
    page.click("#clusters th >> text=Version")
    assert names(page)[:3] == ["fine", "east", "old"]
    page.click("#clusters th >> text=CRD fields")
    assert names(page)[:2] == ["edge", "old"]


def test_the_timeline_is_drawn_to_scale(show):
    page = show(FLEET)
    first, second, _ = (bar.bounding_box() for bar in page.locator(".timeline rect").all())
    assert second["width"] == pytest.approx(3 * first["width"], abs=2)
    assert second["x"] == pytest.approx(first["x"] + first["width"], abs=1)
    assert first["width"] > 50


def test_text_stays_text(show):
    page = show(compared(hostile(), hostile()))
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    for section in ("clusters", "matrix", "findings", "changes", "bootstraps"):
        assert "<script>alert(1)</script><img src=x> {{ 7*7 }}" in page.inner_text(f"#{section}")
    assert "\u202e" not in page.content()


def test_500_clusters_start_short_and_every_row_can_be_reached(show):
    page = show(large(500))
    assert page.locator("tbody tr").count() < 150
    assert "25 of 500 rows shown." in page.inner_text("#clusters")
    page.fill("#search", "c-496 installer-23")
    assert names(page) == names(page, "findings") == ["c-496"]
    page.click("text=Clear")
    page.click("#clusters >> text=Show all")
    assert page.locator("#clusters tbody tr").count() == 500


def test_paper_gets_every_cluster_and_closed_group_within_its_width(show):
    page = show(report(**large(60)["clusters"], **FLEET["clusters"]), viewport={"width": 718, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(names(page)) == 66
    assert "fine" in names(page, "findings")
    assert not page.locator("#search").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 718


def test_without_javascript_every_row_shows(show):
    assert len(names(show(large(30), java_script_enabled=False))) == 30
