from graderutils import main  # noqa: F401
