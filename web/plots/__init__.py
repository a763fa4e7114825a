"""The plots, which the site and `cipherbench plot` share."""
