from adapters.recent import Recent


def test_what_is_kept_is_bounded_in_size_and_time():
    small, brief = Recent(size=2), Recent(seconds=0)
    for key in "abac":
        small.put(key, key)
        brief.put(key, key)
    assert ([small.get(key) for key in "abc"], brief.get("c")) == (["a", None, "c"], None)
