class InputError(Exception):
    """Something that the user can fix; the command line prints it without a traceback."""
