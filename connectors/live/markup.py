"""The words and links of a post that comes as HTML."""

from selectolax.lexbor import LexborHTMLParser

# Parsing is quadratic in the depth of nesting, so a post is refused well before that hurts.
MAX_TAGS = 10_000

# Quotations are somebody else's words, and would be scored as the author's.
_NOT_THE_AUTHORS = "script, style, template, .quote-inline, aside.quote"
_BLOCKS = "p, br, div, li, tr, td, th, blockquote, pre, h1, h2, h3, h4, h5, h6, figcaption"


def text_and_links(html: str) -> tuple[str, list[str]]:
    """Joins inline elements without spaces and parts blocks with line breaks. Mentions and hashtags are not links.

    >>> text_and_links('<p>See <a href="https://a.example/b"><span>a.</span>example</a></p><p>1 &lt; 2</p>')
    ('See a.example\\n1 < 2', ['https://a.example/b'])
    """
    if html.count("<") > MAX_TAGS:
        raise ValueError(f"the post has more than {MAX_TAGS} tags")
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_NOT_THE_AUTHORS)):  # the innermost first, since removal frees the children
        node.decompose()
    for node in tree.css(_BLOCKS):
        node.insert_before("\n")
        node.insert_after("\n")
    links = [node.attributes.get("href") or "" for node in tree.css("a[href^=http]:not(.mention, .hashtag)")]
    lines = (" ".join(line.split()) for line in tree.text().split("\n"))
    return "\n".join(filter(None, lines)), links
