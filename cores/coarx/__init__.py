"""CoARX: a programmable array for add-rotate-XOR algorithms, with its assembler and model."""
