# Waits for a message to hash, and goes on after this file when one is there. A key is dropped,
# and a request to encrypt or decrypt fails.

idle:
    if message goto hash
    if key goto drop_key
    next
    next
    fail; goto idle
drop_key:
    next; goto idle
hash:
