"""Reports a run of pytest to gradus. It counts nothing: src/runners/pytest.c reads the records."""
