"""The rankings site."""
