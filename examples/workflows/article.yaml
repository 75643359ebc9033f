# Four roles in a fixed order. Each sees only what the file hands it.
#
#   frontdesk run examples/workflows/article.yaml --input topic="why bees dance"
#
# Copied to the home folder's workflows/, it also answers "write an article: why bees dance".
name: article
description: Research, outline, write and edit a short article
triggers: [write an article, draft an article, 写一篇文章]

inputs:
  topic: {required: true, description: what the article is about}
  audience: {default: curious beginners}

steps:
  - id: researcher
    llm:
      system: You are a researcher. State only what you are sure of.
      prompt: "List five key facts about this topic, one line each: {{ inputs.topic }}"
    validator: non_empty
    on_fail: retry

  - id: outliner
    depends_on: [researcher]
    llm:
      system: You plan articles.
      prompt: |
        Facts:
        {{ steps.researcher.text }}

        Give a title and three short section headings for an article on "{{ inputs.topic }}".
      schema:
        type: object
        properties:
          title: {type: string, minLength: 3, maxLength: 80}
          headings:
            type: array
            items: {type: string, minLength: 3, maxLength: 60}
            minItems: 3
            maxItems: 3
        required: [title, headings]
        additionalProperties: false
    on_fail: retry

  - id: writer
    depends_on: [outliner]
    llm:
      system: You write clear, short articles for {{ inputs.audience }}.
      prompt: |
        Facts:
        {{ steps.researcher.text }}

        Write the article "{{ steps.outliner.data.title }}" from these facts, without its title.
        Write one short paragraph under each of these headings:
        {% for heading in steps.outliner.data.headings %}
        ## {{ heading }}
        {% endfor %}
    validator: non_empty
    on_fail: retry

  - id: editor
    depends_on: [writer]
    llm:
      system: You are an editor. Reply with the edited text alone.
      prompt: |
        {{ steps.writer.text }}

        Rewrite the text above with correct grammar and no repetition. Keep its headings.
    validator: non_empty
    retries: 1
    on_fail: skip # an unedited article is better than none

output: |
  # {{ steps.outliner.data.title }}

  {{ steps.editor.text | default(steps.writer.text) }}
