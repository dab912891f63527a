seeds:
  - name: user_agent_rules
    description: >
      The rules of ua-parser (uap-core, Apache-2.0, copyright Google Inc. and contributors) for browsers and systems.
      `scripts/user_agent_rules.py` writes this file from the installed library.
    config:
      column_types: {field: String, position: UInt16, pattern: String, family: String, version: String}
    columns:
      - {name: field, description: "`browser` or `system`."}
      - {name: position, description: The rule's place. The first that fits wins.}
      - {name: pattern, description: A regular expression.}
      - {name: family, description: "The name, in which a backslash and a digit stand for a group of the pattern."}
      - {name: version, description: "The major version, written in the same way."}
