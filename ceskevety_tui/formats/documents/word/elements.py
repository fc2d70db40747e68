"""Helpers for WordprocessingML elements that work in both of its namespaces, transitional and strict."""

from functools import lru_cache

from lxml import etree

type Element = etree._Element

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PREFIXES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "",
    "http://schemas.openxmlformats.org/officeDocument/2006/math": "m:",
    "http://purl.oclc.org/ooxml/officeDocument/math": "m:",
    "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc:",
}


@lru_cache(maxsize=1024)
def _shorten_tag(tag: str) -> str:
    namespace, _, name = tag.removeprefix("{").rpartition("}")
    return _PREFIXES.get(namespace, "other:") + name


def get_name(element: Element) -> str:
    """Return the element's name: `p` in Word's namespace, and `m:oMath`, `mc:Choice` or `other:name` outside it."""
    return _shorten_tag(element.tag) if isinstance(element.tag, str) else ""


def qualify_name(reference: Element, name: str) -> str:
    """Return `name` in the namespace of `reference`."""
    return f"{str(reference.tag).partition('}')[0]}}}{name}"


def get_attribute(element: Element | None, name: str = "val") -> str:
    """Return the attribute `name` in the element's own namespace, or an empty string if either is missing."""
    return "" if element is None else element.get(qualify_name(element, name), "")


def find_child(element: Element | None, *path: str) -> Element | None:
    """Return the first descendant at `path`, a sequence of local names, or None."""
    for name in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def is_enabled(toggle: Element | None) -> bool:
    """Return the value of an on/off property, such as `w:vanish`. A missing one is off."""
    return toggle is not None and get_attribute(toggle) not in ("0", "false", "off")


def get_parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def create_element(reference: Element, name: str, /, *children: Element, **attributes: str) -> Element:
    """Return a detached element whose name and attributes are in the namespace of `reference`."""
    qualified_attributes = {qualify_name(reference, key): value for key, value in attributes.items()}
    namespace = etree.QName(reference).namespace
    element = reference.makeelement(qualify_name(reference, name), qualified_attributes, {"w": str(namespace)})
    element.extend(children)
    return element


def get_text(element: Element) -> str:
    """Return the text of a `w:t` element. Like Word, it drops surrounding whitespace that is not marked to be kept."""
    text = element.text or ""
    is_preserved = (
        element.get(_XML_SPACE) == "preserve" or element.getroottree().getroot().get(_XML_SPACE) == "preserve"
    )
    return text if is_preserved else text.strip(" \t\r\n")


def set_text(element: Element, text: str) -> Element:
    """Set the text of a `w:t` element, so that Word keeps its leading and trailing spaces. Returns `element`."""
    element.text = text
    element.set(_XML_SPACE, "preserve")
    return element
