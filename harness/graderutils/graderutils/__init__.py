"""What A+ exercises import. graderutils.command says how gradus runs them."""


class GraderUtilsError(Exception):
    """The base of this package's exceptions."""


class GraderImportError(GraderUtilsError):
    """A program imported a module that the exercise does not allow."""


class GraderOpenError(GraderUtilsError):
    """A program opened a file that the exercise does not allow. Not an OSError, which programs often catch."""


class GraderIOError(GraderUtilsError):
    """A program printed too much."""
