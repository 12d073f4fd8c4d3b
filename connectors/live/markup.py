"""The words and links of a post that comes as HTML."""

from collections.abc import Mapping

from lxml.html import HTMLParser

# Unmatched tags take quadratic time to parse, so a post is refused well before that hurts.
MAX_TAGS = 10_000

_BLOCKS = {"p", "br", "div", "li", "tr", "td", "th", "blockquote", "pre", "figcaption", *(f"h{n}" for n in range(1, 7))}
_CODE = {"script", "style", "template"}
# Mastodon's and Discourse's quotations are somebody else's words, and would be scored as the author's.
_QUOTATION_CLASSES = {"quote-inline", "quote"}
_TAG_CLASSES = {"mention", "hashtag"}


class _Words:
    """Hears the parser's events. Building a tree instead would let a small post take minutes or gigabytes."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.links: list[str] = []
        self._skipped_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        classes = set(attributes.get("class", "").split())
        if self._skipped_depth or tag in _CODE or classes & _QUOTATION_CLASSES:
            self._skipped_depth += 1
        elif tag in _BLOCKS:
            self.pieces.append("\n")
        elif tag == "a" and attributes.get("href", "").startswith("http") and not classes & _TAG_CLASSES:
            self.links.append(attributes["href"])

    def end(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif tag in _BLOCKS:
            self.pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._skipped_depth:
            self.pieces.append(text)

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self.pieces).split("\n"))
        return "\n".join(filter(None, lines))


def text_and_links(html: str) -> tuple[str, list[str]]:
    """Joins inline elements without spaces and parts blocks with line breaks. Mentions and hashtags are not links.

    >>> text_and_links('<p>See <a href="https://a.example/b"><span>a.</span>example</a></p><p>1 &lt; 2</p>')
    ('See a.example\\n1 < 2', ['https://a.example/b'])
    """
    if html.count("<") > MAX_TAGS:
        raise ValueError(f"the post has more than {MAX_TAGS} tags")
    parser = HTMLParser(target=(words := _Words()), encoding="utf-8", huge_tree=True)
    parser.feed(f"<body>{html}".encode())
    return parser.close(), words.links
