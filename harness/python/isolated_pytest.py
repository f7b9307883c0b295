"""Stands for `python3 -I -m pytest`, which would not load sitecustomize.py."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(__file__))
    from gradus_pytest import imports

    imports.load_pytest(sys.path)
    import pytest

    sys.exit(pytest.console_main())
