"""The English recogniser that comes with the program."""
