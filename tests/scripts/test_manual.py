"""The manual's links lead somewhere, and it names what the program reads."""
import re

import hpt

PAGES = [hpt.SOURCE / "README.md", *sorted(hpt.SOURCE.glob("docs/*.md"))]
MANUAL = "".join(page.read_text("utf-8") for page in PAGES)
CODE = "\n".join(path.read_text("utf-8") for folder in ("src", "include")
                 for path in (hpt.SOURCE / folder).rglob("*.[ch]"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", prose(page))}


def links(page):
    return [each for each in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in each]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_each_link_leads_to_a_file_and_a_heading_that_exist():
    pages = [*PAGES, hpt.SOURCE / "CONTRIBUTING.md", *hpt.SOURCE.glob("examples/*/*.md")]
    assert [(page.name, link) for page in pages for link in links(page)
            if not leads_somewhere(page, link)] == []
    assert not leads_somewhere(PAGES[0], "docs/safety.md#no-such-heading")


def test_each_page_that_the_code_names_exists():
    named = set(re.findall(r"docs/[\w/-]+\.md", CODE))
    assert named and [each for each in named if not (hpt.SOURCE / each).exists()] == []


def test_the_manual_names_each_variable_that_the_program_reads():
    variables = set(re.findall(r'"(HIPPOTHESIS_[A-Z_]*[A-Z])"', CODE))
    assert variables and {each for each in variables if each not in MANUAL} == set()
