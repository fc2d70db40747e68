<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Lengths are in twentieths of a point, and font sizes in half points. The text is 9638 wide. #}
{% macro paragraph_style(id, name) %}
<w:style w:type="paragraph" w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:qFormat/>{{ caller() }}</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults><w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/><w:sz w:val="24"/>{% if labels.language %}<w:lang w:val="{{ labels.language }}"/>{% endif %}
</w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
{% call paragraph_style("Title", "Title") %}
<w:pPr><w:keepNext/><w:spacing w:after="120"/></w:pPr><w:rPr><w:b/><w:sz w:val="36"/></w:rPr>
{% endcall %}
{% call paragraph_style("Heading1", "heading 1") %}
<w:pPr><w:keepNext/><w:spacing w:after="120"/><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="28"/></w:rPr>
{% endcall %}
{% call paragraph_style("Name", "Name Line") %}
<w:pPr><w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="9638"/></w:tabs><w:spacing w:after="200"/><w:ind w:left="4819"/></w:pPr>
{% endcall %}
{% call paragraph_style("Item", "Item") %}
<w:pPr><w:keepNext/><w:keepLines/>{% if is_list %}<w:numPr><w:numId w:val="1"/></w:numPr>{% endif %}<w:spacing w:before="180" w:line="288" w:lineRule="auto"/><w:ind w:left="567" w:hanging="567"/></w:pPr>
{% endcall %}
{% call paragraph_style("AnswerLine", "Answer Line") %}
<w:pPr><w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="9638"/></w:tabs><w:spacing w:before="200"/><w:ind w:left="567"/></w:pPr>
{% endcall %}
{% call paragraph_style("KeyItem", "Key Item") %}
<w:pPr><w:keepLines/>{% if is_list %}<w:numPr><w:numId w:val="2"/></w:numPr>{% endif %}<w:spacing w:before="120"/><w:ind w:left="567" w:hanging="567"/></w:pPr>
{% endcall %}
{% call paragraph_style("OtherOrder", "Other Order") %}
<w:pPr><w:ind w:left="567"/></w:pPr><w:rPr><w:color w:val="444444"/><w:sz w:val="20"/></w:rPr>
{% endcall %}
<w:style w:type="character" w:customStyle="1" w:styleId="Tile"><w:name w:val="Tile"/><w:qFormat/>
<w:rPr><w:noProof/><w:bdr w:val="single" w:sz="4" w:space="1" w:color="777777"/></w:rPr>
</w:style>
<w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:qFormat/><w:rPr><w:b/></w:rPr></w:style>
</w:styles>
