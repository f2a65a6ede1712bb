"""Buying work on a marketplace: orders, their links, and the result files that come back."""
