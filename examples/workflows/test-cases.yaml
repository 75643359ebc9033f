# Three writers work at the same time. An answer that breaks the schema is asked for again.
#
#   frontdesk run examples/workflows/test-cases.yaml --input requirement="A password has 8 to 64 characters."
name: test-cases
description: Write test cases for a requirement

inputs:
  requirement: {required: true}

steps:
  - id: analyse
    llm:
      prompt: |
        Requirement: {{ inputs.requirement }}

        List the separate rules in this requirement that a tester must check.
      schema:
        type: object
        properties:
          rules: {type: array, items: &line {type: string, maxLength: 200}, minItems: 1, maxItems: 5}
        required: [rules]
        additionalProperties: false
    on_fail: retry

  - id: normal
    depends_on: [analyse]
    parallel_group: generate
    llm:
      system: &tester |
        You write software test cases for this requirement: {{ inputs.requirement }}
        Its rules: {{ steps.analyse.data.rules | join("; ") }}
      prompt: Write two test cases with ordinary, valid input.
      schema: &cases
        type: object
        properties:
          cases:
            type: array
            minItems: 1
            maxItems: 3
            items: &case
              type: object
              properties: {title: *line, input: *line, expected: *line}
              required: [title, input, expected]
              additionalProperties: false
        required: [cases]
        additionalProperties: false
    on_fail: retry

  - id: boundary
    depends_on: [analyse]
    parallel_group: generate
    llm:
      system: *tester
      prompt: Write two test cases with input exactly at the limits.
      schema: *cases
    on_fail: retry

  - id: invalid
    depends_on: [analyse]
    parallel_group: generate
    llm:
      system: *tester
      prompt: Write two test cases with input that must be refused.
      schema: *cases
    on_fail: retry

  - id: suite
    depends_on: [normal, boundary, invalid]
    set:
      cases: "{{ steps.normal.data.cases + steps.boundary.data.cases + steps.invalid.data.cases }}"
    validator:
      schema: {type: array, minItems: 3, items: *case}

output: "{{ steps.suite.cases | tojson(indent=2) }}"
