"""The flags of `add`."""

import pytest

from cipherbench.harness.adding.choices import Choices


@pytest.mark.parametrize("absent", [(), None])
def test_a_repeatable_flag_that_is_not_given_chooses_nothing(absent):
    flags = dict.fromkeys(("variant", "vectors", "include"), absent)
    assert Choices.from_flags(flags) == Choices()
