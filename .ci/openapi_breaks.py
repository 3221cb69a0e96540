"""Lists what a client of one OpenAPI document would lose in a later one, and exits 1 if there is anything.

Usage: openapi_breaks.py RELEASED.json TODAY.json
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Node = dict[str, Any]

LOWER_BOUNDS = ("minimum", "minItems", "minLength")
UPPER_BOUNDS = ("maximum", "maxItems", "maxLength")


def resolve(document: Node, node: Node) -> Node:
    while "$ref" in node:
        steps = node["$ref"].split("/")[1:]
        node = document
        for step in steps:
            node = node[step]
    return node


def types(schema: Node) -> set[str]:
    named = schema.get("type", [])
    return {named} if isinstance(named, str) else set(named)


def alternatives(schema: Node) -> list[Node]:
    return list(schema.get("oneOf") or schema.get("anyOf") or [])


@dataclass(frozen=True)
class Comparison:
    released: Node
    today: Node

    def breaks(self) -> Iterator[str]:
        for path, operations in self.released["paths"].items():
            for method, old in operations.items():
                new = self.today["paths"].get(path, {}).get(method)
                place = f"{method.upper()} {path}"
                yield from [f"{place} is gone"] if new is None else self.operation(place, old, new)

    def operation(self, place: str, old: Node, new: Node) -> Iterator[str]:
        before = {(each["in"], each["name"]): each for each in old.get("parameters", [])}
        after = {(each["in"], each["name"]): each for each in new.get("parameters", [])}
        yield from (f"{place}: parameter {key} is gone" for key in before.keys() - after.keys())
        for key, parameter in after.items():
            if parameter.get("required") and not before.get(key, {}).get("required"):
                yield f"{place}: parameter {key} is now required"
            if key in before:
                yield from self.schema(f"{place} {key}", before[key]["schema"], parameter["schema"], is_request=True)
        yield from self.body(place, old.get("requestBody", {}), new.get("requestBody", {}), is_request=True)
        for status, response in old["responses"].items():
            yield from self.body(f"{place} {status}", response, new["responses"].get(status, {}), is_request=False)

    def body(self, place: str, old: Node, new: Node, *, is_request: bool) -> Iterator[str]:
        after = resolve(self.today, new).get("content", {})
        for media, content in resolve(self.released, old).get("content", {}).items():
            if media not in after:
                yield f"{place}: {media} is gone"
            elif "schema" in content:
                yield from self.schema(place, content["schema"], after[media]["schema"], is_request=is_request)

    def schema(self, place: str, old: Node, new: Node, *, is_request: bool) -> Iterator[str]:
        """A request that was valid must stay so, and an answer must keep all that it had."""
        old = resolve(self.released, old)
        new = resolve(self.today, new)
        if alternatives(old) or alternatives(new):
            for one in alternatives(old) or [old]:
                others = alternatives(new) or [new]
                yield from min((list(self.schema(place, one, each, is_request=is_request)) for each in others), key=len)
            return
        if not (types(old) <= types(new) if is_request else types(new) <= types(old)):
            yield f"{place}: the type was {old.get('type')} and is {new.get('type')}"
        if "enum" in new:
            yield from (f"{place}: {value} is gone" for value in old.get("enum", []) if value not in new["enum"])
        required = [set(schema.get("required", [])) for schema in (old, new)]
        if is_request:
            yield from (f"{place}.{name} is now required" for name in required[1] - required[0])
            yield from self.tighter_bounds(place, old, new)
        else:
            yield from (f"{place}.{name} may now be missing" for name in required[0] - required[1])
        if "items" in old:
            yield from self.schema(f"{place}[]", old["items"], new.get("items", {}), is_request=is_request)
        for name, member in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.schema(f"{place}.{name}", member, new["properties"][name], is_request=is_request)
            else:
                yield f"{place}.{name} is gone"

    @staticmethod
    def tighter_bounds(place: str, old: Node, new: Node) -> Iterator[str]:
        for bound in LOWER_BOUNDS:
            if new.get(bound, 0) > old.get(bound, 0):
                yield f"{place}: {bound} has risen"
        for bound in UPPER_BOUNDS:
            if new.get(bound, float("inf")) < old.get(bound, float("inf")):
                yield f"{place}: {bound} has fallen"


def main() -> None:
    released, today = (json.loads(Path(name).read_text(encoding="utf-8")) for name in sys.argv[1:])
    sys.exit("\n".join(Comparison(released, today).breaks()) or 0)


if __name__ == "__main__":
    main()
