"""Tests whose system package is missing are skipped, except in CI, where they fail."""

import os

import pytest


def require(present, what, install):
    if not present:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{what} is missing: {install}")
    return present
