"""Runs the command line as `python -m graphkin`."""

from graphkin.cli import main

if __name__ == "__main__":
    main()
