"""Train the built-in analyser. Only this needs torch; analysing runs on NumPy."""
