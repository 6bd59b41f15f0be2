from inspect import Signature
from types import GenericAlias
from typing import Any, ClassVar, Generic, TypeVar

from typing_extensions import dataclass_transform

from segfast._input.hints import P_co

_Class = TypeVar("_Class", bound=type)

ENUMERATIONS: tuple[str, ...]

class Record:
    __signature__: ClassVar[Signature]
    __match_args__: ClassVar[tuple[str, ...]]
    __dataclass_fields__: ClassVar[dict[str, Any]]
    def __init__(self, *values: Any, **named: Any) -> None: ...
    def __class_getitem__(cls, point: Any) -> GenericAlias: ...
    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any: ...
    def _asdict(self) -> dict[str, Any]: ...

class GenericRecord(Record, Generic[P_co]): ...

@dataclass_transform(frozen_default=True)
def record(declaration: _Class) -> _Class: ...
def declared_records() -> dict[str, type[Record]]: ...
def enumeration(name: str) -> type: ...
