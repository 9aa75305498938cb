"""The one exception whose message is meant for users."""


class InputError(Exception):
    """Something that the user can mend. The message names the file, the place and the cause."""
