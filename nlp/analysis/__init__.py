"""Text to morphemes, phrases, dependencies and omitted cases."""
