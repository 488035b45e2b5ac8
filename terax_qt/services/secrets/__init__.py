"""Provider keys in the OS keychain, and masking secrets in text."""
