"""Python's view of the declared options: each is a keyword in a function's signature and docstring."""

import inspect
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import wraps
from textwrap import fill
from typing import Any, ParamSpec, TypeVar

from mdscli.errors import UsageError
from mdscli.options.groups import Option

P = ParamSpec("P")
R = TypeVar("R")


def takes(options: Sequence[Option]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Spells out the `**options` of a function, for help() and completion, and refuses any others."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = _signature(function, options)

        @wraps(function)
        def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
            for name in keywords:
                if name not in signature.parameters:
                    raise _unknown(name, function.__name__, list(signature.parameters))
            return function(*arguments, **keywords)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        checked.__doc__ = f"{inspect.getdoc(function)}\n\n{_described(options)}"
        return checked

    return decorate


def _signature(function: Callable[..., Any], options: Sequence[Option]) -> inspect.Signature:
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    keywords = [
        inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=each.rule.annotation)
        for each in options
        if each.name not in signature.parameters
    ]
    return signature.replace(parameters=[*own, *keywords])


def _described(options: Sequence[Option]) -> str:
    lines = ["Parameters", "----------"]
    for option in options:
        lines.append(f"{option.name} : {option.rule.annotation}")
        lines.append(fill(option.help, 100, initial_indent="    ", subsequent_indent="    "))
    return "\n".join(lines)


def _unknown(name: str, function: str, known: list[str]) -> UsageError:
    close = get_close_matches(name, known, n=1)
    return UsageError(f"{function} has no option {name!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
