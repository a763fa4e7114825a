"""The files that test vectors come in: pdi.txt, sdi.txt and do.txt, and NIST's known answers."""
