"""The attributes on Token and Doc, and the records behind them."""
