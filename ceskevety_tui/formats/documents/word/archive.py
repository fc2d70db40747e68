"""The zip archive of a .docx file: its limits, its XML parts and the relationships between them."""

import io
import posixpath
import zlib
from copy import copy, deepcopy
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.formats.documents.word.elements import Element, get_name

MAX_UNPACKED_BYTES = 500_000_000
"""For all parts, including images."""
MAX_XML_BYTES = 50_000_000
"""For the parts that are parsed: the text, the notes, the comments and the styles."""
MAX_TAG_COUNT = 3_000_000
"""For one part. It bounds the memory of its tree, which empty elements would make 30 times the size of the XML."""
MAX_PART_COUNT = 10_000
MAX_NESTING_DEPTH = 256
"""The limit of libxml2, which enforces it."""

_COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM_NAME = "EncryptedPackage".encode("utf-16-le")
_WORD_STREAM_NAME = "WordDocument".encode("utf-16-le")
_EXCEL_STREAM_NAME = "Workbook\0".encode("utf-16-le")
_CONTENT_TYPES_PART = "[Content_Types].xml"
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_REPAIR_HINT = "open it in Word or LibreOffice, and save it again as .docx"


class WordArchive:
    """An open .docx file. A parsed part is cached, and is written back only if it is marked as modified."""

    def __init__(self, data: bytes) -> None:
        """Raises InputError if `data` is not a .docx file, or exceeds a limit."""
        self._zip_file = _open_zip_file(data)
        self._entries = {entry.filename.lower(): entry for entry in self._zip_file.infolist()}
        """By lower-case name, since part names are case-insensitive."""
        self._roots: dict[str, Element] = {}
        self._modified_parts: dict[str, str] = {}
        self._parsed_byte_count = 0
        self.main_part = self._find_target("", "officeDocument")
        if not self.main_part.endswith(".xml") or get_name(self.parse_part(self.main_part)) != "document":
            raise InputError("this archive is not a Word document; save it as .docx")

    def parse_part(self, part: str) -> Element:
        """Return the root element of `part`."""
        if (key := part.lower()) not in self._roots:
            if key not in self._entries:
                raise InputError(f"the document is damaged: {part} is missing; {_REPAIR_HINT}")
            self._parsed_byte_count += self._entries[key].file_size
            if self._parsed_byte_count > MAX_XML_BYTES:
                raise InputError(f"the document's text unpacks to over {MAX_XML_BYTES // 10**6} MB; split it")
            self._roots[key] = _parse_xml(self._read_entry(self._entries[key]), part)
        return self._roots[key]

    def find_related_part(self, relationship: str) -> str:
        """Return the part that the main part refers to by `relationship`, such as `footnotes`, or an empty string."""
        return self._find_target(self.main_part, relationship)

    def mark_modified(self, part: str) -> None:
        self._modified_parts[part.lower()] = part

    def add_related_part(self, relationship: str, root: Element) -> str:
        """Add a part with `root`, to which the main part refers by `relationship`. Returns the part's name."""
        directory = posixpath.dirname(self.main_part)
        file_name = f"{relationship}.xml"
        while (part := posixpath.join(directory, file_name)).lower() in self._entries:
            file_name = f"_{file_name}"
        self._add_part(part, root)

        package_relationships = self.parse_part(_get_relationships_part(""))
        relationships_part = _get_relationships_part(self.main_part)
        if relationships_part.lower() not in self._entries:
            self._add_part(relationships_part, _create_sibling(package_relationships, "Relationships"))
        relationships = self.parse_part(relationships_part)
        for dangling_entry in _list_relationships(relationships, relationship):
            relationships.remove(dangling_entry)
        used_ids = {entry.get("Id") for entry in relationships}
        new_id = next(name for number in range(1, len(used_ids) + 2) if (name := f"rId{number}") not in used_ids)
        main_type = _list_relationships(package_relationships, "officeDocument")[0].get("Type", "")
        new_type = posixpath.join(posixpath.dirname(main_type), relationship)
        relationships.append(_create_sibling(relationships, "Relationship", Id=new_id, Type=new_type, Target=file_name))
        self.mark_modified(relationships_part)

        content_types = self.parse_part(_CONTENT_TYPES_PART)
        if all(entry.get("PartName", "").lower() != f"/{part.lower()}" for entry in content_types):
            content_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{relationship}+xml"
            content_types.append(
                _create_sibling(content_types, "Override", PartName=f"/{part}", ContentType=content_type)
            )
            self.mark_modified(_CONTENT_TYPES_PART)
        return part

    def serialize(self) -> bytes:
        """Return the archive with its modified parts. All other parts keep their content and their order."""
        output = io.BytesIO()
        new_entries = {key: ZipInfo(part) for key, part in self._modified_parts.items() if key not in self._entries}
        with ZipFile(output, "w") as zip_file:
            for key, entry in (self._entries | new_entries).items():
                if key in self._modified_parts:
                    content = etree.tostring(self._roots[key].getroottree(), encoding="UTF-8", standalone=True)
                    zip_file.writestr(copy(entry), content, ZIP_DEFLATED)
                else:
                    zip_file.writestr(copy(entry), self._read_entry(entry))
        return output.getvalue()

    def _add_part(self, part: str, root: Element) -> None:
        self._roots[part.lower()] = deepcopy(root)  # A copy is the root of a tree of its own.
        self.mark_modified(part)

    def _find_target(self, source_part: str, relationship: str) -> str:
        """Return the existing part that `source_part` refers to. An empty `source_part` is the archive itself."""
        if (relationships_part := _get_relationships_part(source_part)).lower() not in self._entries:
            return ""
        for entry in _list_relationships(self.parse_part(relationships_part), relationship):
            target = unquote(entry.get("Target", "")).replace("\\", "/")
            part = posixpath.normpath(posixpath.join(posixpath.dirname(source_part), target)).lstrip("/")
            if part.lower() in self._entries or not source_part:
                return part
        return ""

    def _read_entry(self, entry: ZipInfo) -> bytes:
        try:
            with self._zip_file.open(entry) as stream:
                return stream.read(entry.file_size)  # Without a size, an understated one would not bound the memory.
        except _ZIP_ERRORS as error:
            raise InputError(f"the document is damaged: {entry.filename} cannot be unpacked; {_REPAIR_HINT}") from error


def is_word_file(data: bytes) -> bool:
    """Whether `data`, a zip archive or a compound file, is a .docx or a .doc file."""
    if data.startswith(_COMPOUND_FILE_SIGNATURE):
        return _WORD_STREAM_NAME in data and _EXCEL_STREAM_NAME not in data
    try:
        return any(name.startswith("word/") for name in ZipFile(io.BytesIO(data)).namelist())
    except _ZIP_ERRORS:
        return False


def _open_zip_file(data: bytes) -> ZipFile:
    if data.startswith(_COMPOUND_FILE_SIGNATURE):
        if _ENCRYPTED_STREAM_NAME in data:
            raise InputError("the document is encrypted; save a copy without a password")
        raise InputError("this is a Word 97-2003 document (.doc); save it as .docx")
    try:
        zip_file = ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS as error:
        cause = "the document is damaged or incomplete" if data.startswith(b"PK") else "this is not a .docx file"
        raise InputError(f"{cause}; {_REPAIR_HINT}") from error
    entries = zip_file.infolist()
    if len(entries) > MAX_PART_COUNT:
        raise InputError(f"the document has {len(entries):,} parts, and the limit is {MAX_PART_COUNT:,}")
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise InputError(f"the document unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB; split it")
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("the document is encrypted; save a copy without a password")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise InputError("the archive uses a compression method that .docx does not allow; zip it with deflate")
    return zip_file


def _parse_xml(content: bytes, part: str) -> Element:
    if content.count(b"<") > MAX_TAG_COUNT:
        raise InputError(f"{part} has over {MAX_TAG_COUNT:,} XML tags; split the document")
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise InputError(f"{part} is nested over {MAX_NESTING_DEPTH} levels deep") from error
        if "too long" in error.msg:
            raise InputError(f"{part} has a run of over 10 MB of text; split it into paragraphs") from error
        raise InputError(f"the document is damaged: {part} is not well-formed XML; {_REPAIR_HINT}") from error
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{part} has a document type declaration, which .docx does not allow")
    return root


def _get_relationships_part(part: str) -> str:
    directory, file_name = posixpath.split(part)
    return posixpath.join(directory, "_rels", f"{file_name}.rels")


def _list_relationships(relationships: Element, relationship: str) -> list[Element]:
    return [entry for entry in relationships if entry.get("Type", "").endswith(f"/{relationship}")]


def _create_sibling(reference: Element, name: str, **attributes: str) -> Element:
    """Return an element in the namespace of `reference`, with unqualified attributes."""
    return reference.makeelement(etree.QName(etree.QName(reference).namespace, name), attributes, reference.nsmap)
