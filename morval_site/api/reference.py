"""The OpenAPI document as the reference page's template receives it."""

import json
from functools import cache
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from morval_site.api.routes import openapi

Schema = dict[str, Any]

_markdown = MarkdownIt("commonmark", {"html": False})


@cache
def show_reference() -> dict[str, Any]:
    """Return the introduction, the operations under their headings, and the schemas."""
    document = openapi()
    groups: dict[str, list[dict[str, Any]]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            groups.setdefault(operation["tags"][0], []).append(_show_operation(path, method, operation))
    return {
        "introduction": _html(document["info"]["description"]),
        "groups": groups,
        "schemas": [_show_schema(name, schema) for name, schema in sorted(_schemas().items())],
    }


def _show_operation(path: str, method: str, operation: dict[str, Any]) -> dict[str, Any]:
    parameters = [each for each in operation["parameters"] if each["in"] != "path"]
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path.split("/"),
        "summary": operation["summary"],
        "description": _html(operation["description"].partition("\n")[2]),
        "parameters": [
            _show_field(each["name"], each["schema"] | each, each["required"]) | {"place": each["in"]}
            for each in parameters
        ],
        "body": _show_content(operation["requestBody"]) if "requestBody" in operation else None,
        "answer": _show_content(operation["responses"]["200"]),
    }


def _show_content(message: dict[str, Any]) -> dict[str, Any]:
    schema = message["content"]["application/json"]["schema"]
    return {"type": _type_in_words(schema), "example": json.dumps(example_of(schema), indent=2, ensure_ascii=False)}


def _show_schema(name: str, schema: Schema) -> dict[str, Any]:
    required = schema.get("required", ())
    fields = [_show_field(key, each, key in required) for key, each in schema["properties"].items()]
    return {"name": name, "description": _html(schema.get("description", "")), "fields": fields}


def _show_field(name: str, schema: Schema, is_required: bool) -> dict[str, Any]:
    description = SafeString(_markdown.renderInline(schema.get("description", "")))
    return {"name": name, "type": _type_in_words(schema), "required": is_required, "description": description}


def _type_in_words(schema: Schema) -> SafeString:
    """Name a schema's type, with a link to each named schema in it."""
    if "$ref" in schema:
        return format_html('<a href="#schema-{0}">{0}</a>', _name_of(schema))
    if "anyOf" in schema:
        return SafeString(" or ".join(dict.fromkeys(_type_in_words(each) for each in schema["anyOf"])))
    if schema.get("type") == "array":
        return format_html("list of {}", _type_in_words(schema["items"]))
    return format_html("{}", schema.get("format") or schema.get("type", "any"))


def example_of(schema: Schema) -> Any:
    """Put an example together from those of a schema's fields."""
    if "examples" in schema:
        return schema["examples"][0]
    if "$ref" in schema:
        return example_of(_schemas()[_name_of(schema)])
    if "anyOf" in schema:
        return example_of(schema["anyOf"][0])
    if schema.get("type") == "array":
        return [example_of(schema["items"])]
    return {name: example_of(each) for name, each in schema["properties"].items()} if "properties" in schema else None


def _schemas() -> dict[str, Schema]:
    schemas: dict[str, Schema] = openapi()["components"]["schemas"]
    return schemas


def _name_of(reference: Schema) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def _html(text: str) -> SafeString:
    """Render Markdown of our own."""
    return SafeString(_markdown.render(text))
