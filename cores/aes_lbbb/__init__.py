"""AES-LBBB."""
