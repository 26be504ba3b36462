"""What the checker needs to know of each built-in. `ruledsl.built_ins` supplies it."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import Generic, TypeVar

from attrs import frozen

from ruledsl.check import model
from ruledsl.check.kinds import Field, Function, Name
from ruledsl.types import Kind, Type

_Scope = TypeVar("_Scope")


@frozen
class FunctionSignature(Generic[_Scope]):
    # A usual use, for messages. It may have roles between braces.
    form: str
    # How many things it may be given.
    counts: Container[int]
    # Gives a use its type, or reports why it has none.
    check: Callable[[_Scope, model.BuiltIn], model.Term]
    # Whether it came after the first release, when anyone may have taken its name.
    gives_way: bool = False


@frozen
class NameSignature:
    type: Type
    only_after_the_end: bool = False


@frozen
class FieldSignature:
    owners: tuple[Kind, ...]
    type: Type
    gives_way: bool = False


@frozen
class Signatures(Generic[_Scope]):
    functions: Mapping[Function, FunctionSignature[_Scope]]
    names: Mapping[Name, NameSignature]
    fields: Mapping[Field, FieldSignature]
