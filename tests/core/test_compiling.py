"""Kernels are compiled before requests come, and called with the types that they were compiled for."""

import os
import pickle
import subprocess
import sys

import pytest

from tagwise.core.numeric.shards import usable_cores

FIXED = """
import numpy as np
from tagwise.core.numeric.compiling import fixed_kernel
@fixed_kernel
def total(values, factor: float):
    return (values[0] + values[1]) * factor
values = np.arange(4)
print(total(values, 2), total(values, 0.5))
"""
AHEAD = """
import os
from tagwise.core.numeric.compiling import kernel
from tagwise.services import compiling
@kernel
def double(x):
    return 2 * x
compiling.scratch_engine, compiling.PARTS = lambda: 1, [double]
compiling._warm_up_tables = lambda _: print("forked", flush=True)
compiling.compile_ahead()
print(double(1), sum(double.stats.cache_hits.values()))
"""
REQUESTS = """
import pickle, sys
from tagwise.core.engine import Engine
from tagwise.core.library.literal import library_of
from tagwise.core.model_format import open_model
from tagwise.core.numeric import compiling
from tagwise.core.warming import warm_up
from tests.core.support import recommend, suggest
posts, model = pickle.loads(open(sys.argv[1], "rb").read())
warm_up()
engine = Engine(library_of(posts), open_model(model).after_merges({1: 2}))
compile = compiling._Compiled.compile
compiling._Compiled.compile = lambda kernel, types: print(kernel.__name__, types) or compile(kernel, types)
for post in posts[::40]:
    for strategy in "blend", "rules":
        assert suggest(engine, post.user, item=post.item, tags=post.tags[:1], strategy=strategy)["tags"]
    assert suggest(engine, post.user, title=post.title, new_tags=True)["tags"]
    suggest(engine, post.user, prefix=post.item[8:10], own_only=True)
    for strategy in "blend", "recency":
        assert recommend(engine, post.user, strategy=strategy)["items"]
"""


def run(folder, program, *arguments, **variables):
    (folder / "program.py").write_text(program)
    path = os.pathsep.join(filter(None, [os.getcwd(), os.environ.get("PYTHONPATH")]))
    command, environment = [sys.executable, folder / "program.py", *arguments], os.environ | {"PYTHONPATH": path}
    return subprocess.run(command, env=environment | variables, capture_output=True, text=True, timeout=500)


@pytest.mark.parametrize("checked", ["0", "1"])
def test_a_whole_number_at_the_first_call_does_not_cut_off_later_fractions(tmp_path, checked):
    assert run(tmp_path, FIXED, NUMBA_CACHE_DIR=str(tmp_path), NUMBA_BOUNDSCHECK=checked).stdout == "2.0 0.5\n"


@pytest.mark.parametrize("other", ["values[::2]", "values.astype(float)"])
def test_where_bounds_are_checked_a_fixed_kernel_refuses_other_types(tmp_path, other):
    done = run(tmp_path, f"{FIXED}total({other}, 1.0)", NUMBA_CACHE_DIR=str(tmp_path), NUMBA_BOUNDSCHECK="1")
    assert "TypeError: No matching definition" in done.stderr


@pytest.mark.skipif(usable_cores() < 2, reason="one core compiles by itself")
def test_other_processes_compile_once_and_only_where_code_can_be_kept(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "of-an-older-release.nbc").touch()
    assert run(tmp_path, AHEAD, NUMBA_CACHE_DIR=str(tmp_path / "new")).stdout == "forked\n2 1\n"
    assert run(tmp_path, AHEAD, NUMBA_CACHE_DIR=str(tmp_path / "new")).stdout == "2 1\n"
    assert run(tmp_path, AHEAD, NUMBA_CACHE_DIR=str(tmp_path / "program.py" / "new")).stdout == "2 0\n"


@pytest.mark.skipif(usable_cores() < 2, reason="one core compiles by itself")
def test_compiling_processes_end_with_a_parent_that_is_killed(tmp_path):
    """They would hold its output open for ten minutes."""
    part = "lambda _: (os.kill(PARENT, 9), time.sleep(600))"
    program = "import os, time\nPARENT = os.getpid()\n" + AHEAD.replace("[double]", f"[{part}] * 2")
    assert run(tmp_path, program, NUMBA_CACHE_DIR=str(tmp_path / "new")).returncode == -9


def test_after_the_warm_up_no_request_waits_for_the_compiler(tmp_path, bookmarks, model):
    (tmp_path / "site").write_bytes(pickle.dumps((bookmarks, model)))
    done = run(tmp_path, REQUESTS, tmp_path / "site")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
