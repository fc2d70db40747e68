"""Generation of worksheet items from correct sentences."""
