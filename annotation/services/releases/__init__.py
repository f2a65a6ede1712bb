"""Publishing a numbered release, and making it public."""
