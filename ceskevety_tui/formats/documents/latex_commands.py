"""How the commands and environments of LaTeX and its common packages are read."""

import re
from enum import Enum, auto

from ceskevety_tui.formats.documents.model import BlockRole


class Command(Enum):
    FORMATTING = auto()
    """Its last argument is prose, with which it moves."""
    QUOTATION = auto()
    HEADING = auto()
    CAPTION = auto()
    FOOTNOTE = auto()
    WORD = auto()
    """With its arguments, it stands for a word."""
    VERBATIM = auto()
    """A word whose argument is not LaTeX, and may be delimited by any character."""
    INVISIBLE = auto()
    """It prints nothing in the sentence, and stays with the word that it follows."""
    DECLARATION = auto()
    """It has no argument, and sets the font of the rest of its group."""
    BREAK = auto()
    """It ends a paragraph, a line or a cell."""
    DEFINITION = auto()
    ACCENT = auto()
    SYMBOL = auto()


_NAMES_BY_COMMAND = {
    Command.FORMATTING: "emph textbf textit textsl textsc textrm textsf textup textmd textnormal underline uline mbox "
    "hl alert textcolor colorbox href hyperref hyperlink",
    Command.QUOTATION: "enquote uv textquote say",
    Command.HEADING: "part chapter section subsection subsubsection paragraph subparagraph title subtitle frametitle",
    Command.CAPTION: "caption subcaption",
    Command.FOOTNOTE: "footnote footnotetext endnote marginpar sidenote thanks",
    Command.WORD: "texttt code ref eqref pageref autoref nameref cref Cref vref citet Citet textcite Textcite "
    "citeauthor gls Gls glspl Glspl ac acs acl acf acp acrshort acrlong SI si qty num unit ensuremath foreignlanguage",
    Command.VERBATIM: "verb Verb lstinline mintinline url path nolinkurl",
    Command.INVISIBLE: "label index glossary footnotemark footcite nocite todo color",
    Command.DECLARATION: "em it bf sl sc rm sf itshape bfseries slshape scshape upshape mdseries rmfamily sffamily "
    "normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent indent centering "
    "raggedright raggedleft sloppy protect relax xspace nobreak linebreak allowbreak",
    Command.BREAK: "\\ item bibitem par newline tabularnewline hline toprule midrule bottomrule cline cmidrule newpage "
    "clearpage cleardoublepage bigskip medskip smallskip vspace vfill hfill maketitle tableofcontents appendix input "
    "include includegraphics",
    Command.DEFINITION: "def gdef edef xdef newcommand renewcommand providecommand DeclareRobustCommand newenvironment "
    "renewenvironment NewDocumentCommand NewDocumentEnvironment",
    Command.ACCENT: "' ` ^ \" ~ = . v r u H c k",
    Command.SYMBOL: "% & # $ _ { } ldots dots textellipsis textendash textemdash ss l L o O ae AE oe OE aa AA",
}
COMMANDS = {name: command for command, names in _NAMES_BY_COMMAND.items() for name in names.split()}
COMMANDS_WITH_LEADING_ARGUMENT = frozenset(["textcolor", "colorbox", "href", "hyperlink", "mintinline"])
SPACES = {"-": "", "/": "", "@": "", "!": "", ",": "\u202f"} | dict.fromkeys([*" \t\r\n;:", "quad", "qquad"], " ")
LIGATURES = {"~": "\xa0", "``": "“", "''": "”", "--": "–", "---": "—", "`": "‘"}

OPAQUE_ENVIRONMENT = re.compile(
    r"(?i:.*(?:verb|listing|code|minted|algorithm|picture|tikz|matrix|console|shell).*)"
    r"|(?:comment|alltt|filecontents|thebibliography|tabbing|equation|align|alignat|flalign|gather|multline|eqnarray"
    r"|displaymath|math|dmath|IEEEeqnarray|array|otherlanguage|forest|dependency|CCSXML|Sinput|Soutput|lst\w*"
    r"|python|pyblock|pysub|sageblock|sagesilent|asy|asydef|gnuplot|dot2tex|plantuml)\*?"
)
"""The names of the environments whose content is not prose, and may not be LaTeX."""
VERBATIM_DEFINITION = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\s*\{([\w*]+)\}")
ENVIRONMENT_ROLES = {
    **dict.fromkeys(["itemize", "enumerate", "description", "compactitem", "compactenum"], BlockRole.LIST_ITEM),
    **dict.fromkeys(["tabular", "tabularx", "tabulary", "longtable", "tabu", "tblr"], BlockRole.CELL),
    **dict.fromkeys(["verse", "titlepage"], BlockRole.HEADING),
}
