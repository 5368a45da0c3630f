"""Armies in spreadsheets: CSV, TSV and xlsx."""

from .delimited import looks_like_table, read_table
from .workbook import is_workbook, read_workbook

__all__ = ["is_workbook", "looks_like_table", "read_table", "read_workbook"]
