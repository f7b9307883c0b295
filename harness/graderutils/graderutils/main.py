"""Older exercises import the base exception from here."""

from graderutils import GraderUtilsError

__all__ = ["GraderUtilsError"]
