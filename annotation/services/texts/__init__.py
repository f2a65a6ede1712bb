"""Getting text into a campaign, and choosing which of its questions are asked."""
