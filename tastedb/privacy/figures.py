"""Shares as an audit spells them."""

from decimal import Decimal


class Share(Decimal):
    """A table sets it as a number. Rounding never makes some into none, or most into all."""

    def __str__(self) -> str:
        if 0 < self < 0.001:
            return "<0.1%"
        return ">99.9%" if 0.999 < self < 1 else f"{float(self):.1%}"

    def __format__(self, *_: object) -> str:
        return str(self)
