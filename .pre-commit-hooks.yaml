- id: ceskevety
  name: ceskevety check
  description: Report word-order errors in Czech and English documents
  entry: ceskevety check --force-exclude
  language: python
  # onnxruntime has no build for 3.15.
  language_version: python3.14
  files: (?i)\.(txt|md|markdown|mdx|qmd|rmd|tex|ltx|html|htm|xhtml|srt|vtt|docx)$
  # One process loads the models once, and uses all cores.
  require_serial: true
