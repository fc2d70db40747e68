"""Finds the tags of template languages and Markdown dialects, which the HTML and CommonMark parsers take for prose."""

import re

from ceskevety_tui.text.markup import Span

_TEMPLATE_TAG = re.compile(
    r"""(?=[{\\\[:!?ie])(?:
      \{%-?\s*(?P<liquid>highlight|comment|codeblock|capture)\b          # Liquid or Jinja block of code
        (?:(?!\{%-?\s*(?:end)?(?P=liquid)\b).)*+\{%-?\s*end\w+\s*-?%\}
    | \{\{[<%]\s*(?P<hugo>highlight|code|mermaid|katex|math)\b           # Hugo shortcode around code
        (?:(?!\{\{[<%]\s*/?(?P=hugo)\b).)*+\{\{[<%]\s*/\w+\s*[>%]\}\}
    | (?:\\[a-zA-Z]{1,40}\*?)?\{(?:[^{}]|\{[^{}]{0,500}+\}){0,500}+\}    # tag, MDX expression, attribute or TeX command
    | \\\((?:(?!\\[()]).){1,500}+\\\) | \\\[(?:(?!\\[\[\]]).){1,500}+\\\]  # MathJax
    | \[(?:\^|[^\[\]@\n]{0,40}+(?<!\w)@)[^\[\]]{1,300}+\]                # footnote without a definition, or citation
    | (?<![^\r\n])(?::::|!!!|\?\?\?)[^\r\n]*                             # directive or admonition
    | (?<![^\r\n])(?:import\ [^\r\n]*\ from\ ["']|export\ (?:const|default|function)\ )[^\r\n]*  # MDX statement
    )""",
    re.VERBOSE | re.DOTALL,
)


def find_template_tags(text: str) -> list[Span]:
    return [match.span() for match in _TEMPLATE_TAG.finditer(text)]
