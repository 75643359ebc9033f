"""The tools of MCP servers, as tools of our own."""

from tools.mcp_client.servers import McpServers as McpServers
from tools.mcp_client.settings import McpServer as McpServer
