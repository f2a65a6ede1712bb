"""Models that choose the semantic role of one argument of a predicate.

`settings`, `cards` and `examples` import without the extra `train`.
"""
