"""The tools of MCP servers, as tools of our own."""

from tools.mcp_client.servers import McpServers
from tools.mcp_client.settings import McpServer

__all__ = ["McpServer", "McpServers"]
