"""Names the registers whose missing reset makes a case fail."""

from collections.abc import Awaitable, Callable, Sequence

from cipherbench.flows.simulator.resets import ResetlessRegisters

_MOST_NAMED = 3


async def registers_to_reset(
    registers: ResetlessRegisters, passes: Callable[[bytes], Awaitable[bool]]
) -> tuple[Sequence[str], bool]:
    """Some that the case needs to have a reset, and whether it passes with a reset of those alone.

    `passes` runs the case on a netlist. The search halves the list of registers that get a reset.
    """
    others, needed = registers.names, list[str]()

    async def passes_with(names: Sequence[str]) -> bool:
        return await passes(registers.with_reset({*names, *needed}))

    if not await passes_with(others):
        return [], False  # The cause may be in a memory.
    while not (enough := await passes_with([])) and len(needed) < _MOST_NAMED:
        too_few, sufficient = 0, len(others)
        while sufficient - too_few > 1:
            middle = (too_few + sufficient) // 2
            if await passes_with(others[:middle]):
                sufficient = middle
            else:
                too_few = middle
        *others, last = others[:sufficient]
        needed.append(last)
    return needed, enough
