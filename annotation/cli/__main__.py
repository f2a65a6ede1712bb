"""Runs the `darega` command as `python -m annotation.cli`."""

from annotation.cli.main import main

if __name__ == "__main__":
    main()
