"""What every trained model shares. Only `extra` and `progress` import without torch."""
