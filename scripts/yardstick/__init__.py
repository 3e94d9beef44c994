"""The parts of scripts/field. See docs/field.md."""
