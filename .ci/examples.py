"""Runs the shell examples of Markdown pages in the current directory, and holds their output against the page.

An example is a `sh` block, whose output is the `json` or `text` block after it, if there is one; or a `console` block.
Each of its commands must succeed, unless its output has a line that starts with FAILED: then it must exit 1.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROMPT = re.compile(r"^\$ (?:.*[\\|]\n)*.*\n", re.MULTILINE)


@dataclass
class Example:
    source: str
    script: str
    output: str | None = None
    is_json: bool = False


def examples(page: str) -> Iterator[Example]:
    blocks = BLOCK.findall(page)
    for (language, text), (next_language, output) in zip(blocks, [*blocks[1:], ("", "")], strict=False):
        if language == "console":
            script = "".join(command.removeprefix("$ ") for command in PROMPT.findall(text))
            yield Example(text, script, PROMPT.sub("", text) or None)
        elif language == "sh" and next_language in ("json", "text"):
            yield Example(text, text, output, next_language == "json")
        elif language == "sh":
            yield Example(text, text)


def holds(found: object, shown: object) -> bool:
    """Whether `found` is `shown` with more members, and perhaps other wording or another method."""
    if isinstance(found, dict) and isinstance(shown, dict):
        free = ("detail", "hint", "method")
        return all(name in found and (name in free or holds(found[name], shown[name])) for name in shown)
    if isinstance(found, list) and isinstance(shown, list):
        return len(found) == len(shown) and all(map(holds, found, shown))
    return found == shown


def matches(found: str, shown: str) -> bool:
    """White space aside. An ellipsis stands for what the page leaves out."""
    pattern = ".*".join(map(re.escape, "".join(shown.split()).split("…")))
    return re.fullmatch(pattern, "".join(found.split())) is not None


def fits(example: Example, found: str, released: bool) -> bool:
    if example.output is None:
        return True
    if example.is_json and released:
        return holds(json.loads(found), json.loads(example.output))
    if example.is_json:
        return matches(*(json.dumps(json.loads(text), ensure_ascii=False) for text in (found, example.output)))
    if released:
        return found.splitlines()[-1].split()[0] == example.output.splitlines()[-1].split()[0]
    return matches(found, example.output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--http", required=True, help="in place of the default address of REST")
    parser.add_argument("--grpc", required=True, help="in place of the default address of gRPC")
    parser.add_argument("--skip", required=True, help="a pattern: leave out the examples that have such a line")
    parser.add_argument("--released", action="store_true", help="allow what the compatibility promise allows")
    parser.add_argument("pages", nargs="+", type=Path)
    arguments = parser.parse_args()

    failures = 0
    for page in arguments.pages:
        ran = 0
        for example in examples(page.read_text()):
            name = f"{page}: {example.script.splitlines()[0][:80]}"
            if re.search(arguments.skip, example.source, re.MULTILINE):
                print("SKIPPED", name)
                continue
            script = re.sub(r"(127\.0\.0\.1|localhost):8080", arguments.http, example.script)
            script = script.replace("127.0.0.1:50051", arguments.grpc)
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True)
            status = 1 if re.search("^FAILED", example.output or "", re.MULTILINE) else 0
            ran += 1
            if done.returncode == status and fits(example, done.stdout, arguments.released):
                print("ok", name)
            else:
                failures += 1
                print("FAILED", name, f"exit {done.returncode}", done.stdout, done.stderr, sep="\n")
        if ran == 0:
            sys.exit(f"{page} has no example that ran")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
