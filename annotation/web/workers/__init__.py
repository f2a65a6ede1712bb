"""The pages that workers see. They have no account."""
