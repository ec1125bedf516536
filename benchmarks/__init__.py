"""Measurements. None of this is installed, and the test suite asserts no timing."""
