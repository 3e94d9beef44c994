"""promises.csv names the tests of each sentence of docs/safety.md, by its opening words."""
import csv
import re
from pathlib import Path

import hpt

with open(Path(__file__).with_name("promises.csv"), encoding="utf-8", newline="") as file:
    ROWS = list(csv.DictReader(file))


def sentences(page):
    """Those of paragraphs, list items and table rows. Code, headings and lead-ins have none."""
    page = re.sub(r"(?ms)^```.*?^```$", "", page)
    page = re.sub(r"(?m)^(#|    \S|\|.*\n\| ---).*", "", page)
    page = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", page)
    blocks = [" ".join(each.split()).strip("| ")
              for each in re.split(r"(?m)^(?:$|- |\d\. |\| )", page)]
    return [each for block in blocks for each in re.split(r"(?<=\.) ", block)
            if each and not each.endswith(":")]


def exists(test):
    path, _, name = test.partition("::")
    source = hpt.SOURCE / "tests" / path
    return source.is_file() and re.search(rf"(?m)^(def |TEST(_EACH)?\(){name}[(),]",
                                          source.read_text("utf-8"))


def test_each_sentence_has_a_row_and_each_row_one_sentence():
    page = sentences((hpt.SOURCE / "docs/safety.md").read_text("utf-8"))
    openings = tuple(row["opening"] for row in ROWS)
    assert [each for each in page if not each.startswith(openings)] == []
    assert [each for each in openings if sum(one.startswith(each) for one in page) != 1] == []


def test_each_row_names_a_test_that_exists():
    assert [row["test"] for row in ROWS if not exists(row["test"])] == []
    assert not exists("safety/test_promises.py::test_each_row")


def test_sentences_are_found_in_paragraphs_lists_and_tables():
    assert sentences("# T\n\nOne [a](b.md).\nTwo\nlines.\n\nSo:\n\n- Three.\n- Four.\n\n"
                     "| h |\n| --- |\n| k | Five. Six |\n\n    code\n\n```\nx\n```\n") == [
        "One a.", "Two lines.", "Three.", "Four.", "k | Five.", "Six"]
