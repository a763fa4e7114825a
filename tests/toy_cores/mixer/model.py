"""Adds a block to itself with its bytes swapped, some number of times, and XORs the key."""


class Mixer:
    def __init__(self, rounds):
        self.rounds = rounds

    def encrypt(self, key, block):
        for _ in range(self.rounds):
            block = ((int.from_bytes(block) + int.from_bytes(block[::-1])) % 2**16).to_bytes(2)
        return bytes(a ^ b for a, b in zip(block, key, strict=True))


PLAIN, DEEP = Mixer(0), Mixer(6)
