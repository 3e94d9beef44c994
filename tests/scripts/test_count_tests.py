import subprocess

import pytest

import hpt

CHECK_PASS = ("PASS", "100%: Checks: 7, Failures: 0, Errors: 0")
CHECK_FAIL = ("FAIL", "50%: Checks: 6, Failures: 2, Errors: 1")
PYTEST_FAIL = ("FAIL", "1 failed, 4 passed, 2 skipped, 3 warnings, 1 error in 61.20s (0:01:01)")
CRASH = ("FAIL", "Segmentation fault")


@pytest.mark.parametrize("programs, status_before, total, status", [
    ([CHECK_PASS, ("PASS", "4 passed in 0.31s")], 0, "11 passed, 0 failed", 0),
    ([CHECK_PASS, CHECK_FAIL, PYTEST_FAIL], 1, "14 passed, 5 failed, 2 skipped", 1),
    ([CHECK_PASS, CRASH, CRASH], 1, "7 passed, 2 failed", 1),
    ([CHECK_PASS], 1, "7 passed, 1 failed", 1),
    ([], 0, "0 passed, 0 failed", 1),
])
def test_the_total_counts_cases_and_follows_the_failing_logs(tmp_path, programs, status_before,
                                                             total, status):
    for number, (result, log) in enumerate(programs):
        (tmp_path / f"{number}.trs").write_text(f":test-result: {result}\n")
        (tmp_path / f"{number}.log").write_text(log + "\n")
    done = subprocess.run([hpt.SOURCE / "scripts/count-tests", tmp_path, str(status_before)],
                          capture_output=True, text=True)
    assert (done.stdout.splitlines()[-1], done.returncode) == (total, status)
    for result, log in programs:
        assert (log in done.stdout) == (result == "FAIL")
