"""Reduces a module in MLIR's generic form to what does not depend on names or on the order of ops.

An op is known by its name, attributes, types and regions, and by the ops that make its operands.
Its place matters only among the ops that use the same resource. A function is known by its body.
"""

import collections
import dataclasses
import hashlib
import re
from collections.abc import Callable, Iterator

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|->|.')
_HEAD = re.compile(r'(?:(%.*?) = )?"([\w.]+)"\((.*?)\)(.*)')
_CONTROL = "!tf_executor.control"
_NAMES = {"_then_func_name", "_else_func_name"}
_MODULES = {"mlir_module", "host_mlir_module"}

# The compile metadata's field 17, in both its forms: a hash of the text of a module.
_FINGERPRINT = re.compile(rb"\x88\x01[\x80-\xff]{5,9}[\x00-\x7f]|mlir_fingerprint: \d+")


@dataclasses.dataclass
class Region:
    arguments: list[str] = dataclasses.field(default_factory=list)
    ops: list["Op"] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Op:
    name: str
    results: list[str]
    operands: list[str]
    attributes: dict[str, str] = dataclasses.field(default_factory=dict)
    signature: str = ""
    regions: list[Region] = dataclasses.field(default_factory=list)


def split(text: str, separator: str = ",") -> list[str]:
    """Splits at the separators that are outside all brackets and strings."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{<") - (token in ")]}>")
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def _add_attributes(op: Op, text: str) -> None:
    for dictionary in split(text, " "):
        for entry in split(dictionary.removeprefix("<").removesuffix(">")[1:-1]):
            name, _, value = entry.partition(" = ")
            op.attributes[name] = value


def _finish(op: Op, tail: str) -> None:
    *attributes, op.signature = split(tail, ":")
    _add_attributes(op, "".join(attributes))


def _result_names(text: str) -> Iterator[str]:
    for group in split(text):
        name, _, count = group.partition(":")
        yield from (f"{name}#{i}" for i in range(int(count))) if count else [name]


def parse(text: str) -> Op:
    """Returns the module that MLIR printed as `text`."""
    stack = [Op("", [], [], regions=[Region()])]
    for line in map(str.strip, text.splitlines()):
        if line.startswith("^"):
            stack[-1].regions[-1].arguments += split(line.partition("(")[2][:-2])
        elif line == "}, {":
            stack[-1].regions.append(Region())
        elif line.startswith("})"):
            _finish(stack.pop(), line[2:])
        elif head := _HEAD.fullmatch(line):
            op = Op(head[2], list(_result_names(head[1] or "")), split(head[3]))
            stack[-1].regions[-1].ops.append(op)
            if line.endswith("({"):
                _add_attributes(op, head[4][:-2])
                op.regions.append(Region())
                stack.append(op)
            else:
                _finish(op, head[4])
    return stack[0].regions[0].ops[0]


def unescape(literal: str) -> bytes:
    """The bytes of one of MLIR's strings."""
    return re.sub(
        rb"\\(\\|..)",
        lambda match: b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode()),
        literal[1:-1].encode(),
    )


class NormalForm:
    """`ops` lists a digest and a description of each op, inner and earlier ones first."""

    def __init__(self, text: str, to_generic: Callable[[str], str]) -> None:
        """`to_generic` prints a module that an attribute holds in the generic form."""
        self.ops: list[tuple[str, str]] = []
        self._to_generic = to_generic
        module = parse(text)
        members = module.regions[0].ops
        self._symbols = {op.attributes.get("sym_name", "").strip('"'): op for op in members}
        self._digests: dict[int, str] = {}
        self._note(module.name, self._attributes(module), sorted(map(self._symbol, members)))

    def lacking_in(self, other: "NormalForm") -> str | None:
        """Describes the first op that has no counterpart in `other`."""
        counts = collections.Counter(digest for digest, _ in other.ops)
        for digest, description in self.ops:
            counts[digest] -= 1
            if counts[digest] < 0:
                return description
        return None

    def _note(self, *parts: object) -> str:
        description = " ".join(map(str, parts))
        self.ops.append((hashlib.sha256(description.encode()).hexdigest()[:8], description))
        return self.ops[-1][0]

    def _symbol(self, op: Op) -> str:
        if id(op) not in self._digests:
            self._digests[id(op)] = "recursive"
            if op.attributes.get("sym_visibility") == '"private"':
                del op.attributes["sym_name"]
            self._digests[id(op)] = self._op(op, {}, {}, 0)
        return self._digests[id(op)]

    def _attribute(self, name: str, value: str) -> str:
        if name in _MODULES and len(value) > len('""'):
            inner = NormalForm(self._to_generic(unescape(value).decode()), self._to_generic)
            self.ops += inner.ops
            return inner.ops[-1][0]
        if name == "metadata":
            return repr(_FINGERPRINT.sub(b"", unescape(value)))
        if value.startswith('"'):
            return re.sub(r"(VariablesFormatState)\w+", r"\1", value)
        return re.sub(r"@([\w.$]+)", lambda match: self._callee(match[1]), value)

    def _callee(self, name: str) -> str:
        return self._symbol(self._symbols[name]) if name in self._symbols else name

    def _attributes(self, op: Op) -> dict[str, str]:
        names = sorted(op.attributes.keys() - _NAMES)
        return {name: self._attribute(name, op.attributes[name]) for name in names}

    def _op(self, op: Op, values: dict[str, str], writers: dict[str, str], depth: int) -> str:
        types = split(split(op.signature, "->")[0][1:-1])
        typed = [
            (values.get(name, "?"), kind) for name, kind in zip(op.operands, types, strict=True)
        ]
        data = [value for value, kind in typed if kind != _CONTROL]
        controls = sorted({value for value, kind in typed if kind == _CONTROL})
        handles = [value for value, kind in typed if "resource" in kind]
        regions = [self._region(region, values, depth + 1) for region in op.regions]
        after = [writers.get(handle) for handle in handles]
        results = split(op.signature, "->")[1]
        digest = self._note(op.name, data, controls, after, self._attributes(op), results, regions)
        if op.name != "tf.ReadVariableOp":
            writers.update(dict.fromkeys(handles, digest))
        values.update({name: f"{digest}#{i}" for i, name in enumerate(op.results)})
        return digest

    def _region(self, region: Region, values: dict[str, str], depth: int) -> list[str]:
        types = []
        for i, argument in enumerate(region.arguments):
            name, _, kind = argument.partition(": ")
            values[name] = f"argument{depth}.{i}"
            types.append(kind)
        writers: dict[str, str] = {}
        return types + sorted(self._op(op, values, writers, depth) for op in region.ops)
