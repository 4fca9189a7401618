"""Themes, and the style that each role has in them."""

from functools import cache
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

from passdown.config import Config
from passdown.services.library import Library
from passdown.store.database import StoreError

DARK = Theme(
    name="passdown",
    primary="#82aaff",
    secondary="#c3a6ff",
    accent="#7fd1c7",
    success="#9ccf7f",
    warning="#e8b866",
    error="#f2808a",
    foreground="#d3d7e0",
    background="#16181f",
    surface="#1d2029",
    panel="#272b37",
)
LIGHT = Theme(
    name="passdown-light",
    primary="#2458c5",
    secondary="#7440b8",
    accent="#0b6e6e",
    success="#2f7122",
    warning="#925a00",
    error="#bb2338",
    foreground="#24283a",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e4e1d8",
    dark=False,
)
# It uses the terminal's own colours, so with NO_COLOR it has none.
TERMINAL = "ansi-dark"
_VARIABLES = ("background", "foreground", "primary", "secondary", "accent", "success", "warning", "error")
_NAMES = sorted([DARK.name, LIGHT.name, *BUILTIN_THEMES])


def configured_theme(config: Config) -> str | None:
    if config.theme is not None and config.theme not in _NAMES:
        raise config.mistake("theme", f"must be one of {', '.join(_NAMES)}")
    return config.theme


def recall_theme(library: Library) -> str:
    """The one last chosen in the palette, unless the config's has been changed since."""
    configured = configured_theme(library.config)
    try:
        chosen, _, instead_of = (library.store.preference("theme") or "").partition(" ")
    except StoreError:
        chosen = instead_of = ""
    return chosen if chosen in _NAMES and instead_of == (configured or "") else configured or DARK.name


def remember_theme(library: Library, name: str) -> None:
    library.store.prefer("theme", f"{name} {library.config.theme or ''}")


class RoleStyles:
    """Roles to Rich styles, from a theme's variables."""

    def __init__(self, variables: dict[str, str]) -> None:
        def colour(name: str) -> Color:
            return Color.parse(variables[name])

        ground, text = colour("background"), colour("foreground")
        native = ground.ansi is not None or text.ansi is not None
        names = {"accent": "primary", "keyword": "secondary", "code": "accent", "good": "success"}
        names |= {"warn": "warning", "bad": "error"}
        self._styles = {role: Style(color=_legible(colour(name), ground).rich_color) for role, name in names.items()}
        self._styles |= {name: Style.parse(name) for name in ("bold", "italic", "underline", "strike", "reverse")}
        self._styles["match"] = self._styles["warn"] + Style(reverse=True, bold=True)
        if native:
            self._styles |= {"muted": Style(dim=True), "faint": Style(dim=True), "resting": Style(bold=True)}
            self._styles["cursor"] = Style(reverse=True, color="default", dim=False)
        else:
            self._styles["muted"] = Style(color=ground.blend(text, 0.66).rich_color)
            self._styles["faint"] = Style(color=ground.blend(text, 0.3).rich_color)
            self._styles["cursor"] = Style(bgcolor=ground.blend(colour("primary"), 0.22).rich_color)
            self._styles["band"] = Style(bgcolor=ground.blend(text, 0.07).rich_color)
            self._styles["resting"] = Style(bgcolor=ground.blend(text, 0.08).rich_color)
        self.style = cache(self._style)

    def _style(self, base: Style, roles: str) -> Style:
        return Style.chain(base, *(self._styles[role] for role in roles.split() if role in self._styles))


def role_styles(app: App[Any]) -> RoleStyles:
    """Those of the theme in use."""
    return _styles_for(*map(app.theme_variables.__getitem__, _VARIABLES))


@cache
def _styles_for(*colours: str) -> RoleStyles:
    return RoleStyles(dict(zip(_VARIABLES, colours, strict=True)))


def _legible(colour: Color, ground: Color) -> Color:
    """Some themes mean a colour for backgrounds, and as text it would vanish."""
    if colour.ansi is None and ground.ansi is None and abs(colour.brightness - ground.brightness) < 0.35:
        return colour.blend(ground.get_contrast_text(1), 0.4)
    return colour
