"""The model that finds each predicate's ガ, ヲ and ニ, said or omitted.

`training.train` and `trained.Resolver` need torch. `settings`, `cards` and `records` do not.
"""
