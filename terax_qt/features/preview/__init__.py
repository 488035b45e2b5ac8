"""The preview of dev servers, and the viewers for Markdown, pictures, PDF, sound and video."""

from terax_qt.features.preview.registration import install

__all__ = ["install"]
