"""Modal dialogs that are shared between views."""
