"""One module for each command, named as the command is, with a click command called `command`.

`graphkin --help` imports them all, so each imports anything heavy inside its function.
"""
