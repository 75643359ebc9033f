# The sources come from the search, not from the model. If nothing is found, no model is asked.
#
#   frontdesk run examples/workflows/handbook.yaml --input query="How many days of annual leave do I get?"
name: handbook
description: Answer a question from the staff handbook, with citations

inputs:
  query: {required: true, description: your question}

steps:
  - id: search
    knowledge:
      folder: ../handbook
      query: "{{ inputs.query }}"
      final_top_k: 3

  - id: answer
    depends_on: [search]
    when: steps.search.count > 0
    llm:
      system: Answer briefly, from the passages alone. If they do not say, say so.
      prompt: |
        {{ steps.search.context }}

        Question: {{ inputs.query }}
      temperature: 0
    validator: non_empty
    on_fail: retry

output: |
  {{ steps.answer.text | default("The handbook does not cover this.") }}
  {% for source in steps.search.sources %}
  [{{ loop.index }}] {{ source }}
  {% endfor %}
