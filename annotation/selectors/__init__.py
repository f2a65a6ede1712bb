"""Reads: functions that query the database and change nothing."""
