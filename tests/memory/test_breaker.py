from memory.breaker import CircuitBreaker


def test_only_failures_in_a_row_open_it():
    breaker = CircuitBreaker(lambda: 0, threshold=2)
    breaker.failed("timeout")
    breaker.succeeded()
    breaker.failed("timeout")
    assert not breaker.is_open
    breaker.failed("refused")
    assert (breaker.is_open, breaker.reason) == (True, "refused")


def test_the_pause_doubles_up_to_its_limit_and_failures_during_it_add_nothing():
    now = 0
    breaker = CircuitBreaker(lambda: now, first_pause=5, longest_pause=15)
    for pause in (5, 10, 15, 15):
        breaker.failed("timeout")
        now += pause - 1
        breaker.failed("timeout")
        assert breaker.is_open
        now += 1
        assert not breaker.is_open
