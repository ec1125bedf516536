"""Writes operations that between them ask for every field of the schema."""

from graphql import get_named_type, is_leaf_type, is_required_argument

from api.graphql.schema import schema

SCHEMA = schema._schema
ROOTS = {
    "query": SCHEMA.query_type,
    "mutation": SCHEMA.mutation_type,
    "subscription": SCHEMA.subscription_type,
}


def operation(kind, name, arguments, *, deep=True, asked=None):
    """The document for one root field. Adds each (type, field) that it names to `asked`."""
    root = ROOTS[kind]
    field = root.fields[name]
    declared = ", ".join(f"${key}: {field.args[key].type}" for key in arguments)
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    asked = set() if asked is None else asked
    asked.add((root.name, name))
    selections = _selections(get_named_type(field.type), deep, asked)
    head = f"({declared}) {{ {name}({passed})" if arguments else f"{{ {name}"
    return f"{kind} {head} {selections} }}"


def _selections(start, deep, asked):
    """Each type is opened once, where it is nearest the root. Elsewhere it gives its scalars."""
    tree = {}
    queue, opened = [(start, tree)], set()
    for kind, node in queue:
        if is_leaf_type(kind):
            continue
        wrapper = kind.name.endswith(("Connection", "Edge"))
        opening = wrapper or (deep and kind.name not in opened)
        opened.add(kind.name)
        node["__typename"] = {}
        for name, field in kind.fields.items() if kind is not SCHEMA.query_type else ():
            target = get_named_type(field.type)
            if is_leaf_type(target) or opening:
                assert not any(map(is_required_argument, field.args.values())), f"{kind}.{name}"
                asked.add((kind.name, name))
                call = f"{name}(first: 4)" if "first" in field.args else name
                queue.append((target, node.setdefault(call, {})))
        if kind is SCHEMA.query_type:  # a what-if's branch
            node["memories { nodes { content tag } } sources { nodes { text } }"] = {}
    return _written(tree)


def _written(node):
    inner = " ".join(f"{name} {_written(child)}" for name, child in node.items())
    return f"{{ {inner} }}" if node else ""


def every_field():
    kinds = (kind for kind in SCHEMA.type_map.values() if hasattr(kind, "interfaces"))
    return {(kind.name, name) for kind in kinds for name in kind.fields if kind.name[:2] != "__"}
