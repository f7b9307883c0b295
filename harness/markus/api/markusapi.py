"""Stands in for MarkUs's client. There is no server: an upload becomes a file, and other calls do nothing."""
import json
import os
from typing import Any, Callable, Union

Reply = tuple[int, str, str]
DONE: Reply = (200, "OK", "{}")


def _keep(title: str, contents: Union[str, bytes], overwrite: bool = True) -> Reply:
    folder = os.environ.get("GRADUS_UPLOADS")
    if folder:
        os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, os.path.basename(title))
        if overwrite or not os.path.exists(path):
            with open(path, "wb") as file:
                file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)
    return DONE


class Markus:
    def __init__(self, api_key: str = "", url: str = "", *others: Any, **named: Any) -> None:
        self.api_key = api_key
        self.url = url

    def upload_feedback_file(self, assignment_id: Any, group_id: Any, title: str, contents: Union[str, bytes],
                             mime_type: Any = None, overwrite: bool = True) -> Reply:
        return _keep(title, contents, overwrite)

    def upload_annotations(self, assignment_id: Any, group_id: Any, annotations: Any,
                           force_complete: bool = False) -> Reply:
        return _keep("annotations.json", json.dumps(annotations))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("get_"):
            return lambda *arguments, **named: []
        if name.startswith(("upload_", "update_", "new_", "create_", "remove_", "submit_")):
            return lambda *arguments, **named: DONE
        raise AttributeError(name)
