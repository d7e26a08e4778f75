"""Inline Markdown, addresses and maths: the parts of a paragraph that are not prose."""

import re

from figlang.core.edit import Span

# A parser's inline tokens carry no offsets, hence patterns. Their repeats are bounded to keep the scan linear.
_LABEL = r"\[(?:[^\[\]]|\[[^\[\]]{0,300}+\]){0,500}+\]"
_MARKUP = re.compile(
    rf"""\\\(.{{1,300}}?\\\) | \\\[.{{1,300}}?\\\]
      | \\[!-/:-@\[-`{{-~]
      | (?<!`)(?P<ticks>`++).{{1,2000}}?(?<!`)(?P=ticks)(?!`)
      | \$\$[^$]{{1,2000}}+\$\$ | \$(?![\s$])[^$]{{1,300}}+(?<!\s)\$(?!\d)
      | <!--.{{0,2000}}?-->
      | <(?P<tag>a|code|kbd|samp|var|sup|sub|math)\b[^<>]{{0,500}}+>.{{0,1000}}?</(?P=tag)>
      | </?[a-zA-Z][^<>]{{0,1000}}+>
      | [!^]?{_LABEL}(?:\((?:[^()]|\([^()]{{0,300}}+\)){{0,4000}}+\)|{_LABEL})?
      | \{{\{{[^{{}}]{{0,300}}+\}}\}} | \{{[^{{}}\s]{{1,80}}+\}}
      | \b(?:[a-z]{{2,10}}://|www\.|mailto:)[^\s<>"“”]*[\w/=]
      | (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+
      | (?<![\w.-])(?:[\w-]++\.)+(?:com|org|net|edu|gov|io|uk)\b(?:/[^\s<>"“”]*[\w/=])?
      | &\#?\w{{1,30}};""",
    re.VERBOSE | re.DOTALL,
)
_SMALL_MARKS = re.compile(r"\*+|~~|\b[^\W_]++(?:_++[^\W_]++)+|_+|(?<!\w)[@#]\w+|[⁰¹²³⁴-⁹†‡]+|\\(?=[\r\n])|  (?=[\r\n])")
_TRAILER = re.compile(r"\[\^?\w{1,20}\]|</\w{1,20}>")


def markup_spans(text: str) -> list[Span]:
    """Code, links, addresses, HTML, maths, footnote marks, placeholders and emphasis markers."""
    return [found.span() for pattern in (_MARKUP, _SMALL_MARKS) for found in pattern.finditer(text)]


def mask_markup(text: str, filler: str = "0") -> str:
    """A text of the same length in which the stops, capitals and quotation marks inside markup cannot mislead."""
    return _MARKUP.sub(lambda found: found[0] if _TRAILER.fullmatch(found[0]) else filler * len(found[0]), text)
