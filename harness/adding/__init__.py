"""Works out what someone's core is, and reads the layouts that cores come in."""
