"""What the case makes of the attributes that describe one of the test's objects."""

from typing import Any


class Attributes(dict[str, Any]):
    """For vars(). What is written to it is set on the object."""

    def __init__(self, item: Any, found: dict[str, Any]) -> None:
        super().__init__(found)
        self._item = item

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self._item, name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        super().__delitem__(name)
        delattr(self._item, name)

    def __reduce__(self) -> Any:
        return dict, (dict(self),)  # a copy is tied to nothing

    def update(self, *args: Any, **keywords: Any) -> None:
        for name, value in dict(*args, **keywords).items():
            self[name] = value

    def setdefault(self, name: str, value: Any = None) -> Any:
        if name not in self:
            self[name] = value
        return self[name]

    def pop(self, name: str, *default: Any) -> Any:
        if name in self:
            delattr(self._item, name)
        return super().pop(name, *default)


def fields(described: tuple[Any, ...]) -> Any:
    """`dataclasses` knows only fields of its own making."""
    import dataclasses

    parts = [(name, object, dataclasses.field(**dict(more))) for name, _, more in described]
    made = dataclasses.make_dataclass("Fields", parts, init=False, repr=False, eq=False)
    found = vars(made)["__dataclass_fields__"]
    for name, kind, _ in described:
        found[name].type = kind
    return found
