"""Writes the clients' and the commands' operations from schema.graphql.

    python -m clients.generate

One reading of the operations serves both languages, so that they cannot drift apart. Results stay
plain JSON, typed but not wrapped.
"""

import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import graphql as gql

ROOT = Path(__file__).parents[1]
SCHEMA = gql.build_schema((ROOT / "schema.graphql").read_text("utf-8"))
NOTICE = "Written by `python -m clients.generate` from {}. Do not edit."


@dataclass(frozen=True)
class Type:
    name: str
    nullable: bool
    item: "Type | None" = None
    """Set for a list."""


@dataclass(frozen=True)
class Member:
    name: str
    type: Type
    optional: bool = False


@dataclass(frozen=True)
class Operation:
    name: str
    variables: list[Member]
    result: Type
    document: str
    reads: bool


class Reading:
    """A file of operations, with the enums and shapes that they need, each before its use."""

    def __init__(self, path: str) -> None:
        document = gql.parse((ROOT / path).read_text("utf-8"))
        if errors := gql.validate(SCHEMA, document):
            raise SystemExit(f"{path}: {errors[0]}")
        self.path = path
        self.enums: dict[str, list[str]] = {}
        self.shapes: dict[str, list[Member]] = {}
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, gql.FragmentDefinitionNode)
        }
        self.operations = [
            self._operation(*each) for each in gql.separate_operations(document).items()
        ]

    def _operation(self, name: str, alone: gql.DocumentNode) -> Operation:
        [node] = [n for n in alone.definitions if isinstance(n, gql.OperationDefinitionNode)]
        variables = []
        for declared in node.variable_definitions or ():
            type_ = self._type(gql.type_from_ast(SCHEMA, declared.type))
            variables.append(Member(declared.variable.name.value, type_, type_.nullable))
        [result] = self._members(SCHEMA.get_root_type(node.operation), node.selection_set, name)
        words = " ".join(gql.print_ast(alone).split()).replace("( ", "(").replace(" )", ")")
        reads = node.operation == gql.OperationType.QUERY
        return Operation(name, variables, result.type, textwrap.fill(words, 88), reads)

    def _members(self, parent: Any, selections: Any, prefix: str) -> Iterator[Member]:
        for node in selections.selections:
            if isinstance(node, gql.FragmentSpreadNode):
                name = node.name.value
                yield from self._members(parent, self._fragments[name].selection_set, name)
            else:
                key, field = (node.alias or node.name).value, parent.fields[node.name.value]
                own = prefix + key[0].upper() + key[1:]
                yield Member(key, self._type(field.type, node.selection_set, own))

    def _type(self, type_: Any, selections: Any = None, name: str = "") -> Type:
        inner, nullable = gql.get_nullable_type(type_), not gql.is_non_null_type(type_)
        if isinstance(inner, gql.GraphQLList):
            return Type("", nullable, self._type(inner.of_type, selections, name))
        if isinstance(inner, gql.GraphQLEnumType):
            self.enums[inner.name] = list(inner.values)
        elif isinstance(inner, gql.GraphQLInputObjectType):
            self.shapes[inner.name] = [
                Member(key, self._type(field.type), not gql.is_required_input_field(field))
                for key, field in inner.fields.items()
            ]
        elif selections:
            first, *others = selections.selections
            if isinstance(first, gql.FragmentSpreadNode) and not others:
                name = first.name.value
            self.shapes[name] = list(self._members(inner, selections, name))
            return Type(name, nullable)
        # A moment is given as a date or as text, and comes back as text.
        return Type("String" if name and inner.name == "Moment" else inner.name, nullable)


_PYTHON = {"String": "str", "ID": "str", "Int": "int", "Float": "float", "Boolean": "bool"}


def python(reading: Reading, *, results: bool) -> str:
    """Without `results`, only the variables are typed: the commands print what comes as it is."""

    def written(type_: Type) -> str:
        name = _PYTHON.get(type_.name, type_.name)
        if not results and (name in reading.enums or name in reading.shapes):
            name = "str" if name in reading.enums else "dict[str, Any]"
        return (f"list[{written(type_.item)}]" if type_.item else name) + " | None" * type_.nullable

    def annotation(member: Member) -> str:
        return f"NotRequired[{written(member.type)}]" if member.optional else written(member.type)

    def shape(name: str, members: list[Member]) -> str:
        if any(member.name == "from" for member in members):
            listed = ", ".join(f"{member.name!r}: {annotation(member)}" for member in members)
            return f"{name} = TypedDict({name!r}, {{{listed}}})"
        return f"class {name}(TypedDict):" + "".join(
            f"\n    {member.name}: {annotation(member)}" for member in members
        )

    def function(op: Operation) -> str:
        given = [
            f"{_snake(v.name)}: {written(v.type)}{' = None' * v.optional}" for v in op.variables
        ]
        passed = ", ".join(f"{v.name!r}: {_snake(v.name)}" for v in op.variables)
        return (
            f"def {_snake(op.name)}({', '.join(['*', *given]) if given else ''})"
            f" -> Operation[{written(op.result) if results else 'Any'}]:\n"
            f'    document = """\n{textwrap.indent(op.document, " " * 8)}"""\n'
            f"    return Operation(document, {{{passed}}}, reads={op.reads})"
        )

    parts = [
        f'"""{NOTICE.format(reading.path)}"""',
        f"from typing import {'Literal, NotRequired, TypedDict' if results else 'Any'}",
        "from erstwhile_client.protocol import Moment, Operation",
    ]
    if results:
        parts += [f"{name} = Literal{values}" for name, values in reading.enums.items()]
        parts += [shape(*each) for each in reading.shapes.items()]
    source = "\n\n".join([*parts, *map(function, reading.operations)])
    ruff = [sys.executable, "-m", "ruff", "format", "-"]
    return subprocess.check_output(ruff, input=source, cwd=ROOT, encoding="utf-8")


def _snake(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


_TYPESCRIPT = {"String": "string", "ID": "string", "Int": "number", "Float": "number"}
_TYPESCRIPT["Boolean"] = "boolean"


def typescript(reading: Reading) -> str:
    def written(type_: Type) -> str:
        name = f"Array<{written(type_.item)}>" if type_.item else type_.name
        return _TYPESCRIPT.get(name, name) + " | null" * type_.nullable

    def shape(name: str, members: list[Member]) -> str:
        lines = (f"  {m.name}{'?' * m.optional}: {written(m.type)};\n" for m in members)
        return f"export interface {name} {{\n{''.join(lines)}}}"

    def function(op: Operation) -> str:
        return (
            f"{shape(f'{op.name}Variables', op.variables)}\n\n"
            f"export function {op.name[0].lower()}{op.name[1:]}"
            f"(variables: {op.name}Variables): Operation<{written(op.result)}> {{\n"
            f"  const document = `\n{textwrap.indent(op.document, ' ' * 4)}`;\n"
            f"  return {{ document, variables, reads: {str(op.reads).lower()} }};\n}}"
        )

    enums = {name: " | ".join(f'"{v}"' for v in values) for name, values in reading.enums.items()}
    parts = [
        f"// {NOTICE.format(reading.path)}",
        'import type { Moment, Operation } from "./protocol.js";',
        *(f"export type {name} = {values};" for name, values in enums.items()),
        *(shape(*each) for each in reading.shapes.items()),
        *map(function, reading.operations),
    ]
    return "\n\n".join(parts) + "\n"


def generated() -> dict[Path, str]:
    shared, commands = Reading("clients/operations.graphql"), Reading("api/cli/operations.graphql")
    return {
        ROOT / "clients/python/erstwhile_client/operations.py": python(shared, results=True),
        ROOT / "clients/typescript/src/operations.ts": typescript(shared),
        ROOT / "api/cli/operations.py": python(commands, results=False),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8", newline="\n")
