"""Which predicates to ask about, and with which options."""
