"""What the resolver and the role models share: encoders, the training loop and model folders.

`extra`, `folders`, `progress` and `tokenization` import without torch.
"""

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
