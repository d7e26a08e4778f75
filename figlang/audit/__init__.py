"""Measuring whether groups of people are treated alike."""

from figlang.audit.run import audit

__all__ = ["audit"]
