"""AES-GCM."""
