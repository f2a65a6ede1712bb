"""Settings, URLs, the data folder and start-up."""
