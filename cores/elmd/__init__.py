"""ELmD: its model, known answers and cores."""
