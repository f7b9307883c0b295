"""Turns feedback JSON into HTML with Jinja2: render_page.py check|render [TEMPLATE]

It runs in a folder that holds `teacher/` (the exercise), `work/` (what the tests left) and `cache/`.

check   compiles the templates into cache/, and prints a line if they may include files of work/.
render  reads a list of contexts and prints {"pages": [HTML], "notes": [...], "problem": text or null}. The notes,
        {"group", "title", "html"}, are what the teacher's template adds to the first page.

The statuses below come with a line on stderr.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from page_text import as_formatted, as_text, finished, unmasked

BROKEN_TEMPLATE = 65
NO_JINJA = 69

try:
    import jinja2
    from jinja2 import nodes
except ImportError:
    print("Jinja2 is not installed: install it with `sudo apt install python3-jinja2`", file=sys.stderr)
    sys.exit(NO_JINJA)

DEFAULT = "<default>"
MAX_CHARACTERS = 9 << 20  # a longer page is dropped anyway
Json = dict[str, Any]


def find(folder: str, name: str) -> Path | None:
    """Follows no link, as one that a student's code made could lead to the model solution."""
    path = Path(folder).resolve().joinpath(*jinja2.loaders.split_template_path(name))
    return path if path.is_file() and path.resolve() == path else None


def read_work(name: str) -> Any:
    with open(str(find("work", name)), encoding="utf-8-sig", errors="replace") as file:
        return as_text(file.read(MAX_CHARACTERS + 1).removesuffix("\n"))


def load(name: str) -> tuple[str, str, None] | None:
    """Only the teacher's files are code. One with no markup in it is a placeholder, which the tests may replace."""
    path = Path(__file__).with_name("default.html") if name == DEFAULT else find("teacher", name)
    source = path.read_text(encoding="utf-8-sig") if path else ""
    if name not in sys.argv[2:] and "<" not in source and "{" not in source and find("work", name):
        return f"{{{{ _read_work({name!r}) }}}}", name, None
    return (source, name, None) if path else None


def dump_json(value: Any, **options: Any) -> str:
    """A colon after "Points" would be turned into an entity, which a script does not decode."""
    return json.dumps(unmasked(value), **options).replace("Points:", "Points\\u003a")


def make_environment() -> jinja2.Environment:
    Path("cache").mkdir(exist_ok=True)
    environment = jinja2.Environment(loader=jinja2.FunctionLoader(load), trim_blocks=True, lstrip_blocks=True,
                                     bytecode_cache=jinja2.FileSystemBytecodeCache("cache"), auto_reload=False)
    environment.globals["_read_work"] = read_work
    environment.policies["json.dumps_function"] = dump_json
    environment.filters["urlencode"] = lambda value: jinja2.filters.do_urlencode(unmasked(value))
    environment.filters["_noted"] = jinja2.pass_context(note)
    return environment


def note(context: jinja2.runtime.Context, html: str, block: str, group: Any = None, result: Any = None) -> str:
    """The default template passes each block through this. One that the teacher filled has several definitions."""
    if len(context.blocks[block]) > 1 and (block != "result_panel_after_output"
                                           or len(context.blocks["result_panel"]) == 1):
        context["_notes"].append({"group": group and unmasked(group["title"]),
                                  "title": result and unmasked(result["title"]),
                                  "html": finished(html)[:MAX_CHARACTERS]})
    context["_seen"].add(block)
    return html


def make_context(feedback: Json) -> Json:
    context: Json = as_text(feedback)
    for group, source_group in zip(context["resultGroups"], feedback["resultGroups"]):
        if "description" in group:
            group["description"] = source_group["description"]
        for result, source in zip(group["testResults"], source_group["testResults"]):
            keep_formatting(result, source, "header", "footer")
            if isinstance(source.get("iotesterData"), dict):
                keep_formatting(result["iotesterData"], source["iotesterData"], "feedback", "warning", "customFeedback")
    return {**context, "feedback_template": DEFAULT, "_notes": [], "_seen": set()}


def keep_formatting(target: Json, source: Json, *keys: str) -> None:
    target.update({key: as_formatted(source[key]) for key in keys if isinstance(source.get(key), str)})


def render(template: jinja2.Template, feedbacks: list[Json]) -> Json:
    contexts = [make_context(feedback) for feedback in feedbacks]
    pages = [finished(template.render(context))[:MAX_CHARACTERS + 1] for context in contexts]
    is_replaced = "feedback_end" not in contexts[0]["_seen"]
    return {"pages": pages, "notes": [{"html": pages[0]}] if is_replaced else contexts[0]["_notes"]}


def describe(error: Exception, name: str) -> str:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.name or name}:{error.lineno}: {error.message}"
    if isinstance(error, jinja2.TemplateNotFound):
        return f"{name}: there is no file '{error.name}'"
    if isinstance(error, UnicodeDecodeError):
        return f"{name}: a template is not UTF-8"
    return f"{name}: {type(error).__name__}: {unmasked(str(error))}"


def check(environment: jinja2.Environment, name: str, seen: set[str]) -> Iterator[bool]:
    """Compiles a template and those that it names. Yields once for each `include`."""
    seen.add(name)
    environment.get_template(name)
    tree = environment.parse((load(name) or [""])[0])
    for node in tree.find_all((nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)):
        target = getattr(node, "template")
        if isinstance(node, nodes.Include):
            yield True
        if isinstance(target, nodes.Const) and isinstance(target.value, str) and target.value not in seen:
            if not isinstance(node, nodes.Include) or find("teacher", target.value):
                yield from check(environment, target.value, seen)


def main(command: str, name: str = DEFAULT) -> int:
    environment = make_environment()
    if command == "check":
        environment.get_template(DEFAULT)
        try:
            if name != DEFAULT and list(check(environment, name, set())):
                print("includes")
        except (jinja2.TemplateError, UnicodeDecodeError) as error:
            print(describe(error, name), file=sys.stderr)
            return BROKEN_TEMPLATE
        return 0
    feedbacks = json.load(sys.stdin.buffer)
    try:
        answer = render(environment.get_template(name), feedbacks)
    except Exception as error:
        answer = {**render(environment.get_template(DEFAULT), feedbacks), "problem": describe(error, name)}
    sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
