"""Run Python's own turtle module on a canvas that only remembers what is on it."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.pictures.inside.headless_tk import Canvas, Item, tkinter_stand_in

ALIGNMENTS = {"sw": "left", "s": "center", "se": "right"}
NEW_PEN = {"pendown": True, "pencolor": "black", "fillcolor": "black", "pensize": 1}
SET_UP = "_pen_as_set_up"  # an attribute that we give a turtle


class Turtles:
    """The turtle module of this process, once a program has imported it.

    turtle has no public way to stay unanimated or to start afresh, so this sets private names.
    """

    def __init__(self) -> None:
        self._module: Any = None

    def load(self, execute: Callable[[ModuleType], None], module: Any) -> None:
        """Run turtle.py on a stand-in for tkinter, which no other module gets to see."""
        real = sys.modules.get("tkinter")
        sys.modules["tkinter"] = tkinter_stand_in()
        try:
            execute(module)
        finally:
            del sys.modules["tkinter"]
            if real:
                sys.modules["tkinter"] = real
        # As after tracer(0), whatever the program asks for: no animation, and no cursor.
        module.TurtleScreen._tracing = property(lambda screen: 0, lambda screen, value: None)
        module._Screen._destroy = lambda screen: None  # so the drawing outlasts bye()
        _remember_set_up(module)
        self._module = module

    def reset(self) -> None:
        """Have the next use of turtle open a new window."""
        if self._module:
            self._module.Turtle._pen = None
            self._module.Turtle._screen = None
            self._module._Screen._root = None
            self._module._Screen._canvas = None

    def start(self) -> None:
        """Wipe the page and send each turtle home. Pens stay as the file set them up."""
        screen = self._screen()
        if not screen:
            return
        has_drawn = bool(self.drawing())
        for turtle in screen.turtles():
            pen = turtle.pen()
            if has_drawn:  # the file has tried its functions out, and they may change the pen
                pen |= NEW_PEN | vars(turtle).get(SET_UP, {})
            turtle.penup()
            turtle.home()
            turtle.clear()
            turtle.pen(pen)

    def drawing(self) -> dict[str, Any]:
        """Return the background and the shapes, lowest first. A blank page gives {}."""
        screen = self._screen()
        if not screen:
            return {}
        screen.update()
        canvas: Canvas = screen.getcanvas()._canvas
        shapes = [shape for item in canvas.items.values() for shape in _shapes(item)]
        if not shapes:
            return {}
        return {"background": canvas.cget("bg"), "shapes": shapes}

    def _screen(self) -> Any:
        return self._module.Turtle._screen if self._module else None


def _remember_set_up(module: Any) -> None:
    """Have each turtle remember the colours and size that it is given before it first draws.

    Only code without parameters counts, such as the top of the file or a setup(). A function with
    parameters is one that is being tried out.
    """
    real_pen = module.TPen.pen  # every change of a pen goes through this

    def pen(turtle: Any, *args: Any, **settings: Any) -> Any:
        if len(turtle.items) == 1 and len(turtle.currentLine) == 1:
            caller: Any = sys._getframe(1)
            # dot() only borrows the pen, and has parameters.
            while caller.f_globals is vars(module) and caller.f_code.co_name != "dot":
                caller = caller.f_back
            if not caller.f_code.co_argcount:
                kept = {name: settings[name] for name in settings if name != "pendown"}
                vars(turtle).setdefault(SET_UP, {}).update(kept)
        return real_pen(turtle, *args, **settings)

    module.RawTurtle.pen = pen


def _shapes(item: Item) -> list[list[Any]]:
    """Return what can be seen of a canvas item. The canvas's y runs down, and a turtle's up."""
    xs = [_rounded(x) for x in item.coords[::2]]
    ys = [_rounded(-y) for y in item.coords[1::2]]
    points = [list(point) for point in zip(xs, ys, strict=True)]
    colour = item.options.get("fill")
    outline = item.options.get("outline")
    width = float(item.options.get("width") or 1)
    shapes = []
    if colour and item.kind == "line":
        shapes.append(["line", points, colour, width])
    if colour and item.kind == "polygon":
        shapes.append(["fill", points, colour])
    if outline:
        shapes.append(["line", points + points[:1], outline, width])
    words = " ".join(str(item.options.get("text", "")).split())
    if colour and words:
        place = [xs[0] + 1, ys[0]]  # turtle writes one step to the left of where it stands
        shapes.append(["text", [place], colour, words, ALIGNMENTS[item.options["anchor"]]])
    return shapes


def _rounded(number: float) -> float:
    return round(float(number), 1) + 0.0  # adding makes 0.0 of -0.0
