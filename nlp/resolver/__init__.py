"""The model that finds each predicate's ガ, ヲ and ニ, said or omitted.

`trained.Resolver` uses a model, and needs torch only for one that was not exported.
`training`, `distillation`, `loss`, `network` and `exporting` import torch; the rest do not.
"""
