from django.db import connection

from benchmarks.faults import strike


def test_nothing_is_lost_or_repeated_when_parts_break():
    """`strike` raises when its audit finds a rule broken."""
    figures = strike(postgresql=connection.vendor == "postgresql", quick=True)
    assert figures["full_questions"] > 0
    assert figures["requests_retried"] > 0
