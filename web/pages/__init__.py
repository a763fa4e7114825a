"""The site's pages, each with its downloads."""
