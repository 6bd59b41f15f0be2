from collections.abc import Callable, MutableSequence
from types import ModuleType
from typing import Any, TypeVar

_T = TypeVar("_T")
_Function = TypeVar("_Function", bound=Callable[..., Any])

interpreter: ModuleType
compiler: str
simd: str
simd_available: tuple[str, ...]

def use_simd_builds(path: MutableSequence[str]) -> None: ...
def in_default_mode(function: Callable[..., _T], /, *arguments: Any, **keywords: Any) -> _T: ...
def guarded(function: _Function) -> _Function: ...
def as_method_of(cls: type, descriptor: object) -> object: ...
