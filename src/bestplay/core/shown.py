"""How an answer shows itself. These are the only imports that point up, and they wait until they are needed."""

from typing import TYPE_CHECKING

from bestplay.core.files import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Shown:
    """``print`` gives what the command line does, and a notebook shows that as HTML."""

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw what suits the game, and write that to ``path`` if one is given, as .png, .svg or .pdf."""
        from bestplay.show.plots import draw

        return draw(self, path)

    def __str__(self) -> str:
        from bestplay.show.results import describe

        return describe(self)

    def _repr_html_(self) -> str:
        from bestplay.show.notebook import as_html

        return as_html(self)
