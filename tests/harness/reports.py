"""Reads a report as a browser would, and fails on anything that could run or fetch."""

from html.parser import HTMLParser

MARKUP = "<img src=x>&amp;"

_ACTIVE_TAGS = {"script", "img", "iframe", "link", "a", "object", "form"}


class Report(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.verdict, self.headline = "", "", ""
        self.headings, self.charts, self._open = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert tag not in _ACTIVE_TAGS
        assert not any(name.startswith(("on", "src", "href")) for name, _ in attributes)
        self.charts += [value for name, value in attributes if name == "aria-label"]
        if tag != "meta":
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.text += data if "body" in self._open else ""
        self.verdict += data if "header" in self._open else ""
        self.headline += data if "h1" in self._open else ""
        self.headings += [data] if "h2" in self._open else []
