"""The terminal: commands, the REPL, rendering, settings and wiring."""
