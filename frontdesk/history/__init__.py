"""The routing history: every decision, and what can be learned from them."""
