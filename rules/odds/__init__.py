"""What an attack is likely to do: exact odds, and simulations drawn from them."""

from .exact import Odds, scenario_odds

__all__ = ["Odds", "scenario_odds"]
