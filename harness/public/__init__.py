"""Other people's cores, which are measured from a clone and ship as results alone."""
