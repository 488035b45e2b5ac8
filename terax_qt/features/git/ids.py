"""Names that the feature is registered under."""

PANEL = "git"
