"""Training models on a campaign's labels, and using them."""
