"""Builds HTML as a tree, so that whatever a string holds stays text."""

from collections.abc import Iterable
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

Content = Element | str | Iterable["Content"] | None

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
"""The page's Content Security Policy: it can run nothing and fetch nothing."""


def h(kind: str, /, *children: Content, **attributes: object) -> Element:
    """`h("p.note", "Hello")`. In an attribute's name, `_` stands for `-`."""
    tag, *classes = kind.split(".")
    given = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    element = Element(tag, given | ({"class": " ".join(classes)} if classes else {}))
    _fill(element, children)
    return element


def _fill(element: Element, content: Content) -> None:
    if isinstance(content, Element):
        element.append(content)
    elif not isinstance(content, str):
        for part in content or ():
            _fill(element, part)
    elif len(element):
        element[-1].tail = (element[-1].tail or "") + content
    else:
        element.text = (element.text or "") + content


def section(title: str, *content: Content) -> Element:
    return h("section", h("h2", title), content)


def bullets(items: Iterable[Content]) -> Element:
    return h("ul", (h("li", item) for item in items if item is not None))


def table(headings: Iterable[str], rows: Iterable[Iterable[Content]]) -> Element:
    cells = [h("th", heading) for heading in headings]
    head = h("thead", h("tr", cells)) if cells else None
    return h("table", head, h("tbody", (h("tr", (h("td", cell) for cell in row)) for row in rows)))


def page(title: str, *content: Content) -> str:
    head = h(
        "head",
        h("meta", charset="utf-8"),
        h("meta", http_equiv="Content-Security-Policy", content=POLICY),
        h("meta", name="viewport", content="width=device-width, initial-scale=1"),
        h("title", title),
        h("style", (files(__package__) / "style.css").read_text(encoding="utf-8")),
    )
    document = h("html", head, h("body", h("main", content)), lang="en")
    return f"<!doctype html>\n{tostring(document, 'unicode', method='html')}\n"
