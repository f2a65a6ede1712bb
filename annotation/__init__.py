"""The Django app: campaigns, their votes and releases, and the pages, API and commands."""
