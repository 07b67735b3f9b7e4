"""Runs a lab's checks. A copy travels with every released lab, so it needs no other part of the kit."""

from labcheck.expectations import expect, expect_close, expect_equal, expect_share
from labcheck.student import check

__all__ = ["check", "expect", "expect_close", "expect_equal", "expect_share"]
