"""The formatting that tells prose from headings, code and hidden text, resolved through a document's styles."""

import re
from typing import NamedTuple

from ceskevety_tui.formats.documents.word.elements import Element, find_child, get_attribute, get_name, is_enabled

_HEADING_STYLE = re.compile(
    r"heading \d|(?:sub)?title|caption|(?:toc|index) \d|table of figures|bibliography", re.IGNORECASE
)
"""Built-in styles have these names in every localization of Word."""
_CODE_STYLE = re.compile(
    r"\bcode|code\b|verbatim|preformatted|source text|teletype|^macro|^html (?:keyboard|sample|typewriter)",
    re.IGNORECASE,
)
_MONOSPACE_FONT = re.compile(r"\bmono\b|\bcode\b|courier|consol|menlo|monaco|typewriter", re.IGNORECASE)
_BODY_OUTLINE_LEVEL = "9"


class Formatting(NamedTuple):
    is_heading: bool = False
    is_list_item: bool = False
    is_drop_cap: bool = False
    is_code: bool = False
    is_monospace: bool = False
    is_hidden: bool = False
    is_superscript: bool = False
    skips_proofing: bool = False
    """Whether "Do not check spelling or grammar" is set."""


class StyleSheet:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._styles = {get_attribute(style, "styleId"): style for style in styles}
        self._cache: dict[tuple[Formatting, str], Formatting] = {}

    def resolve_formatting(self, inherited: Formatting, properties: Element | None) -> Formatting:
        """Return `inherited`, overridden by the style and the direct formatting in a `w:pPr` or `w:rPr` element."""
        if properties is None:
            return inherited
        style_id = get_attribute(find_child(properties, "pStyle" if get_name(properties) == "pPr" else "rStyle"))
        if style_id and (inherited, style_id) not in self._cache:
            self._cache[inherited, style_id] = self._apply_style(inherited, style_id)
        return _apply_properties(self._cache.get((inherited, style_id), inherited), properties)

    def _apply_style(self, formatting: Formatting, style_id: str) -> Formatting:
        ancestors: dict[str, Element] = {}
        while style_id in self._styles and style_id not in ancestors:
            ancestors[style_id] = self._styles[style_id]
            style_id = get_attribute(find_child(ancestors[style_id], "basedOn"))
        for style in reversed(ancestors.values()):
            name = get_attribute(find_child(style, "name"))
            for properties in style.iterchildren("{*}pPr", "{*}rPr"):
                formatting = _apply_properties(formatting, properties)
            formatting = formatting._replace(
                is_heading=formatting.is_heading or bool(_HEADING_STYLE.fullmatch(name)),
                is_code=formatting.is_code or bool(_CODE_STYLE.search(name)),
            )
        return formatting


def _apply_properties(formatting: Formatting, properties: Element) -> Formatting:
    for child in properties:
        match get_name(child):
            case "outlineLvl":
                formatting = formatting._replace(is_heading=get_attribute(child) != _BODY_OUTLINE_LEVEL)
            case "numPr":
                formatting = formatting._replace(is_list_item=get_attribute(find_child(child, "numId")) != "0")
            case "framePr":
                formatting = formatting._replace(is_drop_cap=get_attribute(child, "dropCap") in ("drop", "margin"))
            case "rFonts" if font := get_attribute(child, "asciiTheme") or get_attribute(child, "ascii"):
                formatting = formatting._replace(is_monospace=bool(_MONOSPACE_FONT.search(font)))
            case "vanish":
                formatting = formatting._replace(is_hidden=is_enabled(child))
            case "vertAlign":
                formatting = formatting._replace(is_superscript=get_attribute(child) == "superscript")
            case "noProof":
                formatting = formatting._replace(skips_proofing=is_enabled(child))
    return formatting
