- id: cformc
  name: cformc check
  description: Checks the forms in staged pages and .cform files against privacy law.
  entry: cformc check --allow-empty
  language: python
  # The hook has an environment of its own, and must read with the model if that is installed.
  additional_dependencies: [".[model]"]
  files: (?i)\.(cform|html?|xhtml)$
  require_serial: true
  # pre-commit hides what a passing hook says, and that includes warnings and what was not checked.
  verbose: true
- id: cformc-fmt
  name: cformc fmt
  description: Formats .cform and .crule files.
  entry: cformc fmt
  language: python
  files: \.(cform|crule)$
