import os

import pytest

from threadgraph.facts import extractors
from threadgraph.system.pool import ProcessPool

TEXTS = [f"The billing service uses Redis{number}." for number in range(7)]


def test_each_text_gets_its_own_claims(monkeypatch):
    monkeypatch.setattr(extractors, "_CHARACTERS_A_PROCESS", 10)
    found = extractors.by_rules(processes=2).read(TEXTS)
    assert [claims[0].object for claims in found] == [f"Redis{number}" for number in range(7)]


def test_work_is_done_elsewhere_or_here_if_a_process_is_killed():
    pool, asked = ProcessPool(2), ["__import__('os').getpid()"] * 4
    assert os.getpid() not in [*pool.map(eval, asked)]
    for child in pool._children:
        child.kill()
    assert [*pool.map(str.upper, TEXTS)] == [*map(str.upper, TEXTS)]


def test_an_error_is_raised_in_the_caller():
    with pytest.raises(ValueError, match="'x'"):
        [*ProcessPool(2).map(int, ["1", "x"])]


def test_its_processes_end_on_close():
    pool = ProcessPool(2)
    assert [*pool.map(int, ["1", "2"])] == [1, 2]
    pool.close()
    assert {child.returncode for child in pool._children} == {-9}
