"""Reading plans, recipes and manifests, with every fault named at once."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from figlang.core.errors import InputError


class Strict(BaseModel):
    """A misspelt field is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid")


Model = TypeVar("Model", bound=BaseModel)
_MOST_ALIASES = 14
# Text copied from a web page may have a no-break space after a field's name.
_PASTED_SPACE = re.compile(r"^([\ufeff -]*\w+:)\xa0", re.MULTILINE)


def parse_yaml(model: type[Model], source: str, name: str) -> Model:
    source = _PASTED_SPACE.sub(r"\1 ", source)
    try:
        # Aliases of aliases would let a small file fill the memory.
        if sum(isinstance(token, yaml.AliasToken) for token in yaml.scan(source)) > _MOST_ALIASES:
            raise InputError(f"{name}: over the limit of {_MOST_ALIASES} YAML aliases. Write the values out.")
        # Scalars stay strings until the model types them, so that the keyword "no" or the title "1984" survives.
        fields = yaml.load(source, Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{name}{place}: not valid YAML ({getattr(error, 'problem', error)}).") from None
    except RecursionError:
        raise InputError(f"{name}: not valid YAML (it is nested too deeply).") from None
    if not isinstance(fields, dict):
        raise InputError(f"{name}: expected the fields {', '.join(model.model_fields)}.")
    try:
        return model.model_validate(_without_blanks(fields))
    except ValidationError as error:
        root = yaml.compose(source)
        faults = [f"line {_line(root, fault['loc'])}, {describe(fault)}" for fault in error.errors()]
        raise InputError(f"{name}: {'; '.join(faults)}.") from None


def describe(fault: Any) -> str:
    field = ".".join(part for part in fault["loc"] if isinstance(part, str))
    message = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    return f"{field}: {message}" if field else message


def _without_blanks(value: Any) -> Any:
    """A field that a person left empty takes its default."""
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if item not in ("", "~", "null")}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


def _line(node: Any, location: Sequence[int | str]) -> int:
    for part in location:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == part), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
    return node.start_mark.line + 1
