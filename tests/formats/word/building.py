"""Builds .docx files from WordprocessingML, and resolves their tracked changes independently of the package."""

import io
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from ceskevety_tui.core.changes import Move
from ceskevety_tui.formats.documents.model import Finding
from ceskevety_tui.text.source_rewriting import Fragment

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
RELATIONSHIP_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DECLARATIONS = (
    f'xmlns:w="{NAMESPACE}" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"'
)
FOOTNOTE_REFERENCE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
EQUATION = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"


def build_run(text, properties=""):
    properties = properties and f"<w:rPr>{properties}</w:rPr>"
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def build_paragraph(*contents, properties=""):
    """Return a paragraph. Each of `contents` is XML or plain text."""
    children = "".join(content if content.startswith("<") else build_run(content) for content in contents)
    return f"<w:p><w:pPr>{properties}</w:pPr>{children}</w:p>"


def build_link(content):
    return f'<w:hyperlink w:anchor="top">{content}</w:hyperlink>'


def build_field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{name}"/></w:r>' for name in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def build_text_box(content):
    """Return a floating text box as Word saves it: twice, in alternative versions."""
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    choice = f'<mc:Choice Requires="wp"><w:drawing><wp:anchor>{box}</wp:anchor></w:drawing></mc:Choice>'
    fallback = f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{choice}{fallback}</mc:AlternateContent></w:r>"


def build_zip(parts):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def build_parts(body, main_name="document", **related_parts):
    """Return the parts of a document. `related_parts` gives the content of `styles`, `footnotes` or `comments`."""

    def build_relationships(targets):
        entries = (
            f'<Relationship Id="rId{number}" Type="{RELATIONSHIP_TYPES}/{name}" Target="{target}"/>'
            for number, (name, target) in enumerate(targets.items(), 1)
        )
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(entries)}</Relationships>'

    content_types = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{content_type}+xml"/>'
        for name, content_type in ({main_name: "document.main"} | {name: name for name in related_parts}).items()
    )
    parts = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{content_types}</Types>",
        "_rels/.rels": build_relationships({"officeDocument": f"word/{main_name}.xml"}),
        f"word/{main_name}.xml": f"<w:document {DECLARATIONS}><w:body>{body}</w:body></w:document>",
    }
    if related_parts:
        targets = {name: f"{name}.xml" for name in related_parts}
        parts[f"word/_rels/{main_name}.xml.rels"] = build_relationships(targets)
    return parts | {
        f"word/{name}.xml": f"<w:{name} {DECLARATIONS}>{xml}</w:{name}>" for name, xml in related_parts.items()
    }


def build_docx(*blocks, **options):
    return build_zip(build_parts("".join(blocks), **options))


def parse_part(data, name="document"):
    return etree.fromstring(ZipFile(io.BytesIO(data)).read(f"word/{name}.xml"))


def create_finding(words, order, text):
    """Return the finding that puts `words`, which are adjacent fragments of `text`, in `order`."""
    fragments = []
    for slot, next_slot, index in zip(words, [*words[1:], None], order, strict=True):
        fragments.append(words[index])
        if next_slot:
            gap_start = slot.source_offset + len(slot.text)
            fragments.append(Fragment(gap_start, text[gap_start : next_slot.source_offset]))
    return Finding(None, Move(0, (), "before", "after", "", "reason"), words[0].source_offset, fragments)


def resolve_changes(root, is_accepted):
    """Accept or reject the changes by `ceskevety` in place, and remove its comments' markers. Returns `root`."""
    references = root.xpath("//w:ins[@w:author='ceskevety']/*/w:commentReference/@w:id", namespaces={"w": NAMESPACE})
    for marker in list(root.iter(f"{W}commentRangeStart", f"{W}commentRangeEnd", f"{W}commentReference")):
        if marker.get(f"{W}id") in references:
            marker.getparent().remove(marker)
    for change in list(root.iter(f"{W}ins", f"{W}del")):
        if change.get(f"{W}author") == "ceskevety":
            if (change.tag == f"{W}ins") == is_accepted:
                for deleted_text in change.iter(f"{W}delText"):
                    deleted_text.tag = f"{W}t"
                for run in list(change):
                    change.addprevious(run)
            change.getparent().remove(change)
    return root


def flatten_content(element, context=()):
    """Yield each character and each other leaf with its formatting and ancestors, whatever the division into runs."""

    def describe(node):
        attributes = {name: value for name, value in node.attrib.items() if not name.endswith("}space")}
        if node.tag in (f"{W}ins", f"{W}moveTo", f"{W}rPrChange"):
            attributes.pop(f"{W}id", None)  # The halves of a split change have different IDs.
        return node.tag, sorted(attributes.items())

    context += (describe(element),)
    if element.tag == f"{W}r":
        context += ([describe(node) for node in element.iterfind(f"{W}rPr//*")],)
        children = [child for child in element if child.tag != f"{W}rPr"]
    elif not (children := list(element)):
        yield from ((context, character) for character in element.text or [""])
    for child in children:
        yield from flatten_content(child, context)
    if element.tag in (f"{W}p", f"{W}hyperlink", f"{W}sdt"):
        yield context, "end"
