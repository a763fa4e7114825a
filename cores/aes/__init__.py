"""The AES parts that the AES-based ciphers share."""
