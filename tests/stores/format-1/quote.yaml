inputs: [amount]
steps:
  - id: total
    tool: {name: calc, arguments: {expression: "{{ inputs.amount }} * 1.2"}}
  - id: letter
    depends_on: [total]
    llm: {prompt: "Quote {{ steps.total.result }}"}
output: "{{ steps.letter.text }}"
