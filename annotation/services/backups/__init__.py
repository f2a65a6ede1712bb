"""Saving all data in one file, and filling an empty Darega from it."""
