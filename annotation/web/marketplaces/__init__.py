"""The pages that take a campaign to a marketplace and back."""
