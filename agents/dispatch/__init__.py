"""From the router's decision and the state of the chat to the specialist that answers."""
