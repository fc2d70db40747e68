"""The data types, errors and order metrics that all later layers share."""
