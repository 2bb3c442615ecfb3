"""As much of tkinter as the turtle module uses. No window opens, and nothing waits."""

import re
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from autograder.pictures.inside.colours import rgb_of

SCREEN_SIZE = (1920, 1080)
CHARACTER_WIDTH = 0.8  # of a font's size


class TclError(Exception):
    """What Tk raises for an unknown colour."""


class Ignored:
    """Takes any arguments and has any method, all of which do nothing."""

    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    def __call__(self, *args: Any, **options: Any) -> None:
        pass

    def __getattr__(self, name: str) -> "Ignored":
        if name.startswith("_"):
            raise AttributeError(name)
        return Ignored()


class Widget(Ignored):
    """A window or a part of one, which knows its size and the names of colours."""

    def __init__(self, master: "Widget | None" = None, **options: Any) -> None:
        self.window: Widget = master.window if master else self
        self.window_size = SCREEN_SIZE

    def geometry(self, text: str) -> None:
        width, height = re.findall(r"\d+", text)[:2]
        self.window_size = (int(width), int(height))

    def winfo_toplevel(self) -> "Widget":
        return self.window

    def winfo_width(self) -> int:
        return self.window.window_size[0]

    def winfo_height(self) -> int:
        return self.window.window_size[1]

    def winfo_screenwidth(self) -> int:
        return SCREEN_SIZE[0]

    def winfo_screenheight(self) -> int:
        return SCREEN_SIZE[1]

    def winfo_rgb(self, colour: str) -> tuple[int, ...]:
        try:
            return tuple(257 * part for part in rgb_of(colour))
        except ValueError as error:
            raise TclError(error) from None


class Item:
    """A line, polygon, text or image on the canvas."""

    def __init__(self, kind: str, coords: list[float], options: dict[str, Any]) -> None:
        self.kind = kind
        self.coords = coords
        self.options = options


class Canvas(Widget):
    """Tk's canvas, with its method names. As there, an item that is gone is no error."""

    def __init__(self, master: Widget | None = None, **options: Any) -> None:
        super().__init__(master)
        self.options = options
        self.items: dict[int, Item] = {}  # the lowest first
        self._made = 0

    def config(self, **options: Any) -> None:
        self.options.update({name: value for name, value in options.items() if value})

    def cget(self, name: str) -> Any:
        return self.options[name]

    def create_line(self, *coords: Any, **options: Any) -> int:
        return self._create("line", coords, options)

    def create_polygon(self, *coords: Any, **options: Any) -> int:
        return self._create("polygon", coords, options)

    def create_text(self, *coords: Any, **options: Any) -> int:
        return self._create("text", coords, options)

    def create_image(self, *coords: Any, **options: Any) -> int:
        return self._create("image", coords, options)

    def coords(self, number: int, *coords: Any) -> list[float]:
        item = self.items.get(number)
        if item and coords:
            item.coords = _flat(coords)
        return item.coords if item else []

    def itemconfigure(self, number: int, **options: Any) -> None:
        if number in self.items:
            self.items[number].options.update(options)

    def tag_raise(self, number: int) -> None:
        if number in self.items:
            self.items[number] = self.items.pop(number)

    def delete(self, number: Any) -> None:
        if number == "all":
            self.items.clear()
        self.items.pop(number, None)

    def find_all(self) -> list[int]:
        return list(self.items)

    def type(self, number: int) -> str | None:
        return self.items[number].kind if number in self.items else None

    def bbox(self, number: int) -> tuple[float, float, float, float]:
        """Return about where a text lies, for write(move=True)."""
        item = self.items[number]
        x, y = item.coords
        size = re.search(r"\d+", str(item.options.get("font")))
        height = int(size[0]) if size else 8
        return x, y - height, x + CHARACTER_WIDTH * height * len(item.options["text"]), y

    def _create(self, kind: str, coords: tuple[Any, ...], options: dict[str, Any]) -> int:
        self._made += 1
        self.items[self._made] = Item(kind, _flat(coords), options)
        return self._made


def _flat(coords: tuple[Any, ...]) -> list[float]:
    """Return coordinates that came one by one, or all in one sequence."""
    return list(coords[0] if len(coords) == 1 else coords)


def _dialog(convert: Callable[[str], Any]) -> Callable[..., Any]:
    """Return a stand-in for a dialog box, which reads a typed line."""
    return lambda title, prompt, **options: convert(input(f"{prompt} "))


def tkinter_stand_in() -> ModuleType:
    """Return a module for turtle to import as tkinter."""
    module = ModuleType("tkinter")
    vars(module).update(
        Tk=Widget,
        Frame=Widget,
        Canvas=Canvas,
        Scrollbar=Ignored,
        PhotoImage=Ignored,
        TclError=TclError,
        HORIZONTAL="horizontal",
        ROUND="round",
        SUNKEN="sunken",
        simpledialog=SimpleNamespace(askstring=_dialog(str), askfloat=_dialog(float)),
    )
    return module
