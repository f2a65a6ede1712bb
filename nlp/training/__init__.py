"""What every trained model shares. `extra`, `folders` and `progress` import without torch."""

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
