"""The LLAMA authenticated encryption mode."""
