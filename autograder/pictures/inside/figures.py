"""Keep each plot that matplotlib makes, as it was when shown or saved, or else at the end."""

import functools
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from autograder.pictures.inside.plot_data import BOX_POINTS, plot_of

Execute = Callable[[ModuleType], None]


class Kept(NamedTuple):
    """A plot as it once was."""

    artists: set[Any]  # while its Axes still has all of them, it is the same plot
    files: list[str]  # that it has been saved as
    plot: dict[str, Any]


class Figures:
    """The figures of this process. Outside `start` and `stop`, none is kept or closed."""

    def __init__(self) -> None:
        self.writes_files = True  # savefig is slow, and the generator of cases needs no file
        self._pyplot: Any = None
        self._is_recording = False
        # Never replace these lists: without fork, their contents are put back between cases, but
        # any other change costs a new interpreter.
        self._figures: list[Any] = []  # closed ones too
        self._plots: list[Kept] = []

    def load_matplotlib(self, execute: Execute, module: Any) -> None:
        """Import matplotlib so that it opens no window, and keeps its cache out of the way."""
        os.environ["MPLBACKEND"] = "agg"
        os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"  # listing them takes seconds
        os.environ["MPLCONFIGDIR"] = os.environ.get("TMPDIR", "")
        execute(module)
        module.use = lambda *args, **options: None

    def load_figure(self, execute: Execute, module: Any) -> None:
        """Import matplotlib.figure so that making, saving and showing a figure are noted."""
        execute(module)
        real_init = module.Figure.__init__
        real_savefig = module.Figure.savefig

        @functools.wraps(real_init)
        def init(figure: Any, *args: Any, **options: Any) -> None:
            real_init(figure, *args, **options)
            if self._is_recording:
                self._figures.append(figure)

        @functools.wraps(real_savefig)
        def savefig(figure: Any, fname: Any, **options: Any) -> None:
            if self.writes_files:
                real_savefig(figure, fname, **options)
            self._keep(figure, _file_name(fname, options.get("format") or "png"))

        module.Figure.__init__ = init
        module.Figure.savefig = savefig
        module.Figure.show = lambda figure, warn=True: self._keep(figure, is_shown=True)
        _note_box_plots(module.Axes)

    def load_pyplot(self, execute: Execute, module: Any) -> None:
        """Import pyplot so that show() returns at once, as if a person had closed the windows."""
        execute(module)
        self._pyplot = module

        def show(*args: Any, block: bool | None = None) -> None:
            for figure in self._open_figures():
                self._keep(figure, is_shown=True)
            if self._is_recording and block is not False and not module.isinteractive():
                module.close("all")

        module.show = show

    def reset(self) -> None:
        """Close every figure."""
        if self._pyplot:
            self._pyplot.close("all")

    def start(self) -> None:
        """Close the figures that have been drawn on, and begin to record."""
        self._is_recording = True
        self._plots.clear()
        for figure in self._open_figures():
            if any(axes.has_data() for axes in figure.axes):
                self._pyplot.close(figure)
        self._figures[:] = self._open_figures()

    def stop(self) -> dict[str, Any]:
        """Return the plots since `start`, or {} if there is none."""
        for figure in self._figures:
            self._keep(figure)
        self._is_recording = False
        self._figures.clear()
        plots = [kept.plot | {"files": kept.files} for kept in self._plots]
        return {"plots": plots} if plots else {}

    def _open_figures(self) -> list[Any]:
        if not self._pyplot:
            return []
        # pyplot's public way to list them would change which is the current one.
        managers = self._pyplot._pylab_helpers.Gcf.get_all_fig_managers()
        return [manager.canvas.figure for manager in managers]

    def _keep(self, figure: Any, file: str = "", is_shown: bool = False) -> None:
        """Keep each plot of a figure: as last saved, or else as last shown, or else as it is."""
        if not self._is_recording:
            return
        for axes in figure.axes:
            plot = plot_of(axes)
            if not plot:
                continue
            artists = {*axes.lines, *axes.patches, *axes.collections, *axes.images}
            kept = next((each for each in self._plots[::-1] if each.artists <= artists), None)
            goes_to_another_file = kept and kept.files and file and file not in kept.files
            if not kept or (goes_to_another_file and kept.artists != artists):
                kept = Kept(artists, [], plot)
                self._plots.append(kept)
            if file or (is_shown and not kept.files):
                kept.artists.update(artists)
                kept.plot.update(plot)
            if file:
                kept.files.append(file)


def _note_box_plots(axes_class: Any) -> None:
    """Have a box plot keep its numbers, since its lines depend on how it is styled."""
    real_bxp = axes_class.bxp

    def bxp(axes: Any, bxpstats: Any, *args: Any, **options: Any) -> Any:
        parts = real_bxp(axes, bxpstats, *args, **options)
        for artists in parts.values():
            for artist in artists:
                setattr(artist, BOX_POINTS, [])
        for number, (median, box) in enumerate(zip(parts["medians"], bxpstats, strict=True), 1):
            values = [box[name] for name in ("whislo", "q1", "med", "q3", "whishi")]
            setattr(median, BOX_POINTS, [(number, value) for value in [*values, *box["fliers"]]])
        return parts

    axes_class.bxp = bxp


def _file_name(target: Any, extension: str) -> str:
    """Return the name of the file that savefig writes, or "" if it is given an open one."""
    if not isinstance(target, str | os.PathLike):
        return ""
    name = os.path.basename(os.fspath(target))
    return name if "." in name else f"{name}.{extension}"
