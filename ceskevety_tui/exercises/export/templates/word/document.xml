<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro run(text, style="", language="") -%}
<w:r><w:rPr>{% if style %}<w:rStyle w:val="{{ style }}"/>{% endif %}{% if language %}<w:lang w:val="{{ language }}"/>{% endif %}</w:rPr><w:t xml:space="preserve">{{ text }}</w:t></w:r>
{%- endmacro %}
{% macro paragraph(style, keeps_next=False) -%}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{% if keeps_next %}<w:keepNext/>{% endif %}</w:pPr>{{ caller() }}</w:p>
{%- endmacro %}
{% macro tab() %}<w:r><w:tab/></w:r>{% endmacro %}
{% macro number(item) %}{% if not is_list %}{{ run(item.number ~ ".") }}{{ tab() }}{% endif %}{% endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:body>
{% call paragraph("Name") %}{{ run(labels.name ~ ": ") }}{{ tab() }}{% endcall %}
{% call paragraph("Title") %}{{ run(labels.title) }}{% endcall %}
{% call paragraph("Normal") %}{{ run(labels.instruction) }}{% endcall %}
{% for item in items %}
{% call paragraph("Item", keeps_next=True) %}
{{ number(item) }}
{# No-break spaces pad a tile and keep it on one line. LibreOffice needs one before it, to draw its left border. #}
{% for tile in item.movable_tiles %}{{ run("\u00a0") }}{{ run((" " ~ tile ~ " ") | replace(" ", "\u00a0"), "Tile") }}{{ run(" ") }}{% endfor %}
{% endcall %}
{% for _ in range(1 + item.key | length // characters_per_line) %}
{% call paragraph("AnswerLine", keeps_next=not loop.last) %}
{% if loop.first and item.first %}{{ run(item.first ~ " ", "Strong", item.language) }}{% endif %}
{{ tab() }}
{% if loop.last and item.mark %}{{ run(item.mark, "Strong") }}{% endif %}
{% endcall %}
{% endfor %}
{% endfor %}
{% if include_key %}
<w:p><w:pPr><w:pStyle w:val="Title"/><w:pageBreakBefore/></w:pPr>{{ run(labels.title) }}</w:p>
{# classes/answer_keys.py reads the paragraphs after this heading back. #}
{% call paragraph("Heading1") %}{{ run(labels.key) }}{% endcall %}
{% for item in items %}
{% call paragraph("KeyItem", keeps_next=item.also or item.wrong) %}{{ number(item) }}{{ run(item.key, language=item.language) }}{% endcall %}
{% for order in item.also + item.wrong %}
{% call paragraph("OtherOrder") %}{{ run((labels.also if order in item.also else labels.wrong) ~ ": ") }}{{ run(order, language=item.language) }}{% endcall %}
{% endfor %}
{% endfor %}
{% endif %}
<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>
</w:body>
</w:document>
