"""Showing a class to users as one piece, under its public name.

A public class is assembled from private bases, each of which lies beside the code that it calls.
`help()` would list their methods base by base, under names that mean nothing to a user. So the
class is made again with those methods as its own. Type checkers go on seeing the bases.
"""

from types import FunctionType, MemberDescriptorType, MethodDescriptorType
from typing import Any, TypeVar

from segfast._core.machine import as_method_of

_Class = TypeVar("_Class", bound=type)
_MADE_ANEW = ("__dict__", "__new__", "__orig_bases__", "__weakref__")
_NOT_INHERITED = ("__annotate_func__", "__annotations_cache__", "__slots__")


def published(cls: _Class) -> _Class:
    """A decorator for a class whose `__module__` is public.

    As with `dataclass(slots=True)`, the result is a new class, so its methods and those of its
    private bases cannot use `super()`. A private base must add no field.
    """
    hidden = [base for base in cls.__mro__[1:] if _is_private(base)]
    kept = [base for base in cls.__mro__[1:] if base not in hidden]
    nearest = [base for base in kept if not any(base in other.__mro__[1:] for other in kept)]
    members = {
        name: member
        for base in (*reversed(hidden), cls)
        for name, member in vars(base).items()
        if not isinstance(member, MemberDescriptorType)  # `__slots__` makes these anew
        and name not in _MADE_ANEW
        and (base is cls or name not in _NOT_INHERITED)
    }
    members["__annotations__"] = {
        name: annotation
        for base in (*reversed(hidden), cls)
        for name, annotation in vars(base).get("__annotations__", {}).items()
        if base is cls or not name.startswith("_")
    }
    made = type(cls)(cls.__name__, tuple(nearest), members)
    for name, member in members.items():
        if isinstance(member, MethodDescriptorType):
            setattr(made, name, as_method_of(made, member))
        elif isinstance(member, FunctionType):
            setattr(made, name, _renamed(member, made))
        elif isinstance(member, classmethod):
            setattr(made, name, classmethod(_renamed(member.__func__, made)))
    return made


def _is_private(cls: type) -> bool:
    return "._" in f"{cls.__module__}.{cls.__name__}"


def _renamed(function: Any, owner: type) -> Any:
    """A copy, since classes may share it. Newer Pythons show its module in `help()`."""
    if "__class__" in function.__code__.co_freevars:
        raise TypeError(f"{function.__qualname__} uses super(), so its class cannot be made anew")
    copy = FunctionType(
        function.__code__,
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    copy.__kwdefaults__, copy.__annotations__ = function.__kwdefaults__, function.__annotations__
    copy.__doc__, copy.__dict__ = function.__doc__, dict(function.__dict__)
    copy.__module__, copy.__qualname__ = owner.__module__, f"{owner.__name__}.{function.__name__}"
    return copy
