"""report.html, as a browser shows it. One test, because starting Chromium is the cost."""
import browser
import hpt
import reports
from reports import finding, operation, report

STORY = [{"text": "a = create()", "service": "controller"},
         {"text": "add(a)", "service": "admin", "branch": 1, "status": 201},
         {"text": "drop(a)", "service": "controller", "branch": 2},
         {"text": "search(a)", "service": "proxy"}]
CURL = """curl -H "Authorization: $TOKEN" --data '{"q": "<é>&"}' http://127.0.0.1:1/a"""
REPORT = report(
    operations=[operation("GET /a", "failed"), operation("GET /slow", mean_ms=40, slowest_ms=90),
                operation("GET /c", "skipped", requests=0, reason="no key"),
                operation("GET /d", "unreached", mean_ms=1)],
    findings=[finding(story=STORY, requests=[CURL], expected={"hits": [1, 2, 3], "n": 3},
                      observed={"hits": [1, 3], "n": 3})])


def boxes(page, selector):
    return page.each(selector, "element.getBoundingClientRect().toJSON()")


def assert_quiet(page, path):
    assert [each["request"]["url"] for each in page.seen("Network.requestWillBeSent")] == [
        path.as_uri()]
    assert page.seen("Log.entryAdded") == page.seen("Runtime.exceptionThrown") == []


def check_findings_come_first_and_steps_stand_in_lanes(page):
    assert page.each("h2") == ["Findings", "Coverage", "Latency"]
    assert page.each(".timeline th") == ["controller", "admin", "proxy"]
    lanes, (create, add, drop, search) = boxes(page, ".timeline th"), boxes(page, ".step")
    for lane, step in [(lanes[0], create), (lanes[2], search)]:
        assert lane["left"] <= step["left"] < step["right"] <= lane["right"]
    assert create["top"] < add["top"] == drop["top"] < search["top"]
    assert add["right"] < drop["left"]


def check_the_diff_marks_only_what_differs(page):
    assert page.each(".diff .changed td") == ["2", ""]


def check_the_button_copies_the_reproducer(page):
    assert page.evaluate("""(async () => {
        const button = document.querySelector(".command button");
        button.click();
        while (button.textContent == "Copy") await new Promise(go => setTimeout(go, 10));
        return navigator.clipboard.readText();
    })()""") == CURL


def check_coverage_is_counted_and_the_slowest_comes_first(page):
    assert page.each(".group summary span") == ["api.things", "", "1", "1", "1", "1"]
    assert page.each("#latency td code") == ["GET /slow", "GET /a", "GET /d"]


def check_it_follows_the_colour_scheme(page, path):
    colours = []
    for scheme in ("light", "dark"):
        page.open(path, scheme)
        colours += page.each("body", r"getComputedStyle(element).backgroundColor.match(/\d+/)[0]")
    assert int(colours[0]) > 200 and int(colours[1]) < 50


def check_the_middle_of_a_long_story_is_folded(page):
    story = [{"text": f"step{number}()"} for number in range(1, 21)]
    page.open(reports.publish(report(findings=[finding(story=story)])).out / "report.html")
    assert page.each(".fold:not([open]) summary") == ["steps 4 to 15"]
    assert page.each(".step code") == [step["text"] for step in story]


def check_hostile_text_stays_text(page):
    path = reports.publish(reports.hostile()).out / "report.html"
    page.open(path)
    assert page.each("img") == [] and len(page.each("script")) == 1
    assert page.each(".finding h3")[0].startswith(reports.HOSTILE.split("\x01")[0])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_quiet(page, path)


def check_a_real_finding_shows_its_steps_and_its_replay_line(page):
    result = hpt.run(*reports.QUICK_CAMPAIGN)
    page.open(result.out / "report.html")
    assert page.each("#finding-1 .step code:not(.exchange *)") == [
        step["text"] for step in result.findings[0]["story"]]
    assert page.each("#finding-1 .exchange[open] summary code") == ["GET /api/api_keys"]
    assert f"replay        {page.each('.command pre')[0]}\n" in result.stdout


def test_the_page_in_chromium():
    with browser.start() as page:
        path = reports.publish(REPORT).out / "report.html"
        page.open(path)
        check_findings_come_first_and_steps_stand_in_lanes(page)
        check_the_diff_marks_only_what_differs(page)
        check_the_button_copies_the_reproducer(page)
        check_coverage_is_counted_and_the_slowest_comes_first(page)
        assert_quiet(page, path)
        check_it_follows_the_colour_scheme(page, path)
        check_the_middle_of_a_long_story_is_folded(page)
        check_hostile_text_stays_text(page)
        check_a_real_finding_shows_its_steps_and_its_replay_line(page)
