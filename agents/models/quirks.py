"""Where services differ from OpenAI's protocol, as data. Each has a test in test_quirks.py.

A service is known by what it says rather than by its address, so a gateway in front of it changes
nothing. The values are regular expressions, matched in any letter case.
"""

REFUSALS = {
    "reasoning": r"reasoning_effort to .none",
    # DeepSeek wants reasoning on every assistant turn, and Mistral on none.
    "missing_reasoning": r"missing .?reasoning_content|reasoning_content.*(passed back|missing)",
    "replayed_reasoning": r"reasoning_(content|details)|extra_content",
    "long_call_ids": r"tool call id was",  # Mistral, in a chat that another model began
    "temperature": r"temperature",
    "stream_options": r"stream_options|include_usage",
    # The name, not the value: a server that takes max_tokens may ignore the other name.
    "max_tokens": r"max_completion_tokens|(unsupported|unknown|unrecognized) (request )?"
    r"(param|field|arg).{,20}max_tokens|max_tokens\W+(is )?(not |un)supported(?! value)",
    "json_schema": r"response.format|schema|structured output",
    "json_object": r"response.format|json.(object|mode)",
    "tools": r"(not|found that) support (tool|function)|tools?\W.{,20}(not |un)supported"
    r"|enable-auto-tool",
}
"""Each feature that a request can do without, and how a server's refusal names it."""

REPLY_LIMIT = r"max(imum)?.?(completion|output|new)?.?tokens"
"""How a refusal names the limit on a reply's length."""

REFUSED_AT = {
    r"api\.deepseek\.com": {"missing_reasoning"},
    r"\.mistral\.ai": {"replayed_reasoning", "long_call_ids"},
}
"""What an address is known to refuse. This only saves the request that would find out."""

REPLAYED = ("reasoning_content", "reasoning_details", "extra_content")
"""The fields in which DeepSeek, OpenRouter and Gemini send reasoning that they want back."""

THROTTLES_BY_QUOTA = r"aliyun|alibabacloud|allocated quota"
"""DashScope words a limit per minute as OpenAI words an empty account."""

THINKS_FIRST = r"deepseek-r1|qwq|thinking|qwen3\.[5-9]"
"""Models whose prompt ends in <think>, so that their reply has only the closing tag."""

OLLAMA_FINGERPRINT = "fp_ollama"

BROKEN_BY = {
    "error": "the service failed",
    "abort": "the service stopped it",
    "aborted": "the service stopped it",
    "insufficient_system_resource": "the service ran short of capacity",
}
"""Values of `finish_reason` after which another attempt may do better."""

CUT_BY = {
    "length": "it reached the model's length limit",
    "model_length": "it reached the model's length limit",
    "content_filter": "the service's content filter stopped it",
    **BROKEN_BY,
}
"""Every `finish_reason` of an answer that is not whole."""
