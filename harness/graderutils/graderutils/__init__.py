"""What A+ exercises import. graderutils.command says how gradus runs them."""


class GraderUtilsError(Exception):
    """The base of this package's exceptions."""
