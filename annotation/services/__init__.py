"""Writes: functions that change the database or the data folder."""
