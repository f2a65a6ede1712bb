"""Language and statistics: plain functions and immutable records, with no Django."""
