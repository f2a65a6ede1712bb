"""The Models tab: training, comparing and trying models."""
