"""The names that a thing on a map goes by, and the user's choice among them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

_LISTED = 12  # names that an error offers


@dataclass(frozen=True)
class Tags:
    """A thing's own name and class, its properties as text, and the names of what it is part of."""

    name: str = ""
    class_name: str = ""
    properties: Mapping[str, str] = field(default_factory=dict)
    outer: frozenset[str] = frozenset()

    @cached_property
    def all(self) -> frozenset[str]:
        """Every name that chooses it."""
        true = [name for name, value in self.properties.items() if value == "true"]
        valued = [f"{name}={value}" for name, value in self.properties.items()]
        return self.outer.union([self.name, self.class_name], true, valued) - {""}

    def over(self, base: Tags) -> Tags:
        """These tags overriding those of a template or a tile."""
        name, class_name = self.name or base.name, self.class_name or base.class_name
        properties = {**base.properties, **self.properties}
        return Tags(name, class_name, properties, self.outer | base.outer)

    def within(self, container: Tags) -> Tags:
        """These tags with the names of a container, whose properties they override."""
        outer = self.outer.union(container.outer, [container.name, container.class_name])
        return Tags(self.name, self.class_name, {**container.properties, **self.properties}, outer)


@dataclass(frozen=True)
class Choice:
    """The names given for each keyword of `load`, and for the checker's `--reach`."""

    layer: frozenset[str]
    ignore: frozenset[str]
    solid: frozenset[str]
    hollow: frozenset[str]
    spawn: frozenset[str]
    reach: frozenset[str] = frozenset()

    def reads(self, names: Tags) -> bool:
        """Whether walls are taken from the layer with these names."""
        return not self.layer or bool(names.all & self.layer)


def as_names(value: str | Iterable[str], argument: str) -> frozenset[str]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{argument} must be a name or a list of names, not {value!r}")
    return frozenset(map(str, names))


def require_known(kind: str, asked: Iterable[str], known: Iterable[str]) -> None:
    """Refuse a name that the map lacks. Misspelt, it would silently change the verdict."""
    names = sorted(known)
    if unknown := set(asked).difference(names):
        name = min(unknown)
        if len(names) <= _LISTED:
            raise ValueError(f"the map has no {kind} {name!r}, only {names}")
        nearest = get_close_matches(name, names, _LISTED, cutoff=0)
        raise ValueError(f"the map has no {kind} {name!r}; the nearest are {nearest}")
