from threadgraph.facts.extraction import pool, rules

TEXTS = [f"The billing service uses Redis{number}." for number in range(7)]


def test_each_text_gets_its_own_claims_even_if_a_process_is_killed(monkeypatch):
    monkeypatch.setattr(pool, "CHARACTERS_A_PROCESS", 10)
    expected, readers = [*map(rules.extract_claims, TEXTS)], pool.ProcessPool(2)
    assert [claims[0].object for claims in expected] == [f"Redis{number}" for number in range(7)]
    assert readers.read(TEXTS) == expected
    (child,) = readers._children
    child.kill()
    assert readers.read(TEXTS) == expected


def test_its_processes_end_with_it(monkeypatch):
    monkeypatch.setattr(pool, "CHARACTERS_A_PROCESS", 10)
    readers = pool.ProcessPool(2)
    readers.read(TEXTS)
    (child,) = readers._children
    del readers
    assert child.returncode is not None
