"""Machine code on disk: never stale, and never needed."""

import os
import subprocess
import sys

import pytest

HEADER = "from tagwise.core.numeric.compiling import inlined, kernel\nfrom typing import NamedTuple\n"
HELPER = "STEP = 1\nclass Pair(NamedTuple):\n    a: int\n    b: int\n@inlined\ndef more(x):\n    return x + STEP\n"
MAIN = """from helper import Pair, more
@kernel
def answer(pair):
    return more(pair.a)
print(answer(Pair(a=2, b=10)), sum(answer.stats.cache_hits.values()))
"""


def run(folder, helper=HELPER, cache="cache", **env):
    """The answer, and whether its code came from the disk."""
    (folder / "helper.py").write_text(HEADER + helper)
    (folder / "main.py").write_text(HEADER + MAIN)
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / cache), "NUMBA_BOUNDSCHECK": "0"} | env
    output = subprocess.check_output([sys.executable, "-B", folder / "main.py"], env=env, text=True)
    return tuple(map(int, output.split()))


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    assert run(folder) == (3, 0)
    return folder


def test_code_is_kept_across_edits_that_change_nothing_compiled(warm):
    assert run(warm, "# A comment moves every line.\n" + HELPER) == (3, 1)


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [("STEP = 1", "STEP = 5", 7), ("x + STEP", "x - STEP", 1), ("a: int\n    b", "b: int\n    a", 3)],
)
def test_a_change_in_another_file_is_compiled(warm, old, new, answer):
    assert run(warm, HELPER.replace(old, new)) == (answer, 0)


def test_checking_bounds_compiles_again(warm):
    assert run(warm, NUMBA_BOUNDSCHECK="1") == (3, 0)


def test_a_damaged_file_is_compiled_again(tmp_path):
    run(tmp_path)
    for file in (tmp_path / "cache").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert run(tmp_path) == (3, 0)


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    assert run(tmp_path, cache="main.py/cache") == (3, 0)
