"""The values that pass between an emulator and whatever shows it. All are immutable."""

from typing import Literal, NamedTuple

# A colour in a `Style` is DEFAULT, an index into the palette, or RGB | 0xRRGGBB.
DEFAULT = -1
RGB = 1 << 24
BOLD, ITALIC, FAINT, BLINK, INVERSE, INVISIBLE, STRIKE, OVERLINE = (1 << bit for bit in range(8))
NO_UNDERLINE, SINGLE, DOUBLE, CURLY, DOTTED, DASHED = range(6)

CursorShape = Literal["block", "bar", "underline", "hollow"]


class Point(NamedTuple):
    """A cell's position.

    Row 0 is the oldest row still kept. A range includes its start and excludes its end.
    """

    row: int
    col: int


Span = tuple[Point, Point]


class Style(NamedTuple):
    """The colours and attributes of a cell."""

    fg: int = DEFAULT
    bg: int = DEFAULT
    flags: int = 0
    underline: int = NO_UNDERLINE
    underline_color: int = DEFAULT


PLAIN = Style()

# One item a column: its code points, or "" for the second column of a wide character.
# A plain `str` stands for the usual case, where each column holds one code point.
Cells = str | tuple[str, ...]
Run = tuple[int, Cells, Style]  # first column, cells, their style
Row = tuple[Run, ...]  # from column 0 without gaps; plain blanks at the end may be left out


class Palette(NamedTuple):
    """Colours as 0xRRGGBB. `indexed` has 16 entries from a theme, and 256 in a frame."""

    foreground: int
    background: int
    cursor: int
    indexed: tuple[int, ...]

    def completed(self) -> "Palette":
        """Return the palette with xterm's colour cube and greys after the first 16."""
        levels = (0, 95, 135, 175, 215, 255)
        cube = (
            red << 16 | green << 8 | blue for red in levels for green in levels for blue in levels
        )
        greys = (0x010101 * level for level in range(8, 239, 10))
        return self._replace(indexed=(*self.indexed[:16], *cube, *greys))

    @property
    def is_dark(self) -> bool:
        return sum(self.background.to_bytes(3)) < sum(self.foreground.to_bytes(3))


DEFAULT_PALETTE = Palette(
    0xE5E5E5,
    0x000000,
    0xE5E5E5,
    (
        *(0x000000, 0xCD0000, 0x00CD00, 0xCDCD00, 0x0000EE, 0xCD00CD, 0x00CDCD, 0xE5E5E5),
        *(0x7F7F7F, 0xFF0000, 0x00FF00, 0xFFFF00, 0x5C5CFF, 0xFF00FF, 0x00FFFF, 0xFFFFFF),
    ),
)


class Cursor(NamedTuple):
    """The cursor's place and look. `y` counts from the top of the viewport."""

    x: int
    y: int
    visible: bool
    shape: CursorShape
    blinking: bool


def cursor_style(number: int, default: tuple[CursorShape, bool]) -> tuple[CursorShape, bool]:
    """The shape and blinking that `CSI number SP q` asks for."""
    shapes: tuple[CursorShape, ...] = ("block", "underline", "bar")
    return (shapes[(number - 1) // 2], number % 2 == 1) if number else default


class Bitmap(NamedTuple):
    """The pixels of an inline image."""

    key: tuple[int, int]  # changes whenever the pixels do
    width: int
    height: int
    channels: int  # 3 for RGB, 4 for RGBA
    pixels: bytes


class Placement(NamedTuple):
    """An image in the viewport. Rectangles are x, y, width and height in pixels."""

    z: int  # under the text when negative
    bitmap: Bitmap
    source: tuple[int, int, int, int]
    target: tuple[int, int, int, int]


class BlockSpan(NamedTuple):
    """A block in the viewport. Rows count from its top, and are cut off just outside it."""

    number: int
    command: str
    status: str
    failed: bool
    top: int
    end: int
    status_at: tuple[int, int] | None  # its row and the column where it ends; None without room


class BlockLayout(NamedTuple):
    """The blocks in the viewport, the prompt's row, and the block that gets a pinned header."""

    blocks: tuple[BlockSpan, ...] = ()
    prompt: int | None = None
    sticky: BlockSpan | None = None


class Marks(NamedTuple):
    """What is drawn over a frame's cells."""

    layout: BlockLayout = BlockLayout()
    matches: tuple[Span, ...] = ()
    current_match: Span | None = None
    copy_cursor: Point | None = None


class PackedCells(NamedTuple):
    """The cells of a viewport, row by row, in the form that the C kernel reads."""

    cols: int
    rows: int
    data: bytes
    pool: bytes  # the code points of clusters


class Frame(NamedTuple):
    """All that a view draws, taken at one moment. It is plain data, which any thread may read."""

    cells: PackedCells
    cursor: Cursor | None  # None when it is scrolled out of view
    top: int
    total_rows: int
    alternate: bool
    palette: Palette
    images: tuple[Placement, ...] = ()
    selection: Span | None = None
    rectangle: bool = False  # whether the selection is one
    marks: Marks = Marks()
    held_until: float | None = None  # when to ask again, if the program holds its frames back
