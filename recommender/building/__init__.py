"""From events to a published build."""
