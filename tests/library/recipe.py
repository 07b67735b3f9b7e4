"""The generator of the reference runs: pass `Recipe(seed)` wherever the library takes `rng`."""

from tuning_lib.portable_random import PortableGenerator as Recipe

__all__ = ["Recipe"]
