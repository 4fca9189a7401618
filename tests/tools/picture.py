"""A terminal's screen, as `tmux capture-pane -e` prints it, drawn as a picture.

Needs the DejaVu fonts, Noto Sans CJK for CJK text, and Symbola for Claude Code's signs.
"""

from contextlib import suppress
from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 23, 12
FALLBACKS = ("DejaVuSansMono.ttf", "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Symbola_hint.ttf")
GROUND, INK = (22, 24, 31), (211, 215, 224)


@cache
def font_for(character, bold):
    fonts = [ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", SIZE)]
    for name in FALLBACKS:
        with suppress(OSError):
            fonts.append(ImageFont.truetype(name, SIZE))
    for font in fonts:
        if bytes(font.getmask(character)) != bytes(font.getmask("\U000f0001")):
            break
    return font


def colours(style):
    def rgb(colour, default):
        return default if colour is None or colour.is_default else tuple(colour.get_truecolor(MONOKAI))

    ink, ground = rgb(style.color, INK), rgb(style.bgcolor, GROUND)
    if style.dim:
        ink = tuple((3 * a + 2 * b) // 5 for a, b in zip(ink, ground, strict=True))
    return (ground, ink) if style.reverse else (ink, ground)


def picture(screen):
    console, lines = Console(), Text.from_ansi(screen.removesuffix("\n")).split("\n", allow_blank=True)
    size = (max(line.cell_len for line in lines) * CELL_WIDTH + 2 * MARGIN, len(lines) * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, colours(lines[-1].get_style_at_offset(console, 0))[1])
    draw, glyphs = ImageDraw.Draw(image), []
    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for index, character in enumerate(line.plain):
            style, width = line.get_style_at_offset(console, index), cell_len(character) * CELL_WIDTH
            ink, ground = colours(style)
            draw.rectangle((x, y, x + max(0, width - 1), y + CELL_HEIGHT - 1), ground)
            if style.underline:
                draw.line((x, y + CELL_HEIGHT - 2, x + width - 1, y + CELL_HEIGHT - 2), ink)
            if character != " ":
                glyphs.append(((x, y + 18), character, ink, font_for(character, bool(style.bold)), "ls"))
            x += width
    for glyph in glyphs:
        draw.text(*glyph)
    return image
