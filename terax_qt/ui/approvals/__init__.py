"""Questions from an agent or an MCP client: their cards, and the queue that shows them."""
