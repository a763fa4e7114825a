"""ChaCha20."""
