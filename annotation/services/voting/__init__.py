"""Giving out sets, taking answers, and deciding whose votes count."""
