"""Calls one of the teacher's hooks, if it is defined: run_hook.py FILE HOOK, then a script's five arguments."""
import os
import runpy
import sys

from markusapi import Markus


def main() -> None:
    path, name, url, key, assignment_id, group_id, repo_name = sys.argv[1:]
    api = Markus(key, url)
    # Last, so that no submitted file stands in for a library.
    sys.path.append(os.getcwd())
    hook = runpy.run_path(path, run_name="hooks").get(name)
    if hook:
        hook(api=api, assignment_id=int(assignment_id), group_id=int(group_id), group_repo_name=repo_name)


if __name__ == "__main__":
    main()
