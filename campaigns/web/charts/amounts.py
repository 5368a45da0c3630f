"""Amounts, and changes to them, as charts and tables print them."""

MINUS = "\N{MINUS SIGN}"
TENFOLD = "over 10\N{MULTIPLICATION SIGN}"


def amount(value: float) -> str:
    """Returns about three digits of a value that is not negative. Only zero reads 0."""
    if 0 < value < 0.005:
        return "<0.01"
    return f"{value:,.{0 if value >= 99.95 or not value else 1 if value >= 9.995 else 2}f}"


def signed_amount(change: float) -> str:
    return _sign(change) + amount(abs(change))


def signed(change: float, places: int = 2, unit: str = "") -> str:
    """Returns the change to so many decimal places, with its sign. Only no change at all reads 0."""
    if not change:
        return f"0{unit}"
    least = 10.0**-places
    return f"{_sign(change)}{'<' * (abs(change) < least / 2)}{max(abs(change), least):,.{places}f}{unit}"


def relative(before: float, change: float) -> str:
    """Returns the change as a percentage, or in words if it starts from next to nothing."""
    if not before:
        return "from 0" if change else "0%"
    share = change / abs(before)
    return TENFOLD if before > 0 and share > 9 else signed(100 * share, 1, "%")


def _sign(change: float) -> str:
    return "+" if change > 0 else MINUS if change else ""
