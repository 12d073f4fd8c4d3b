"""The analyst's web pages, and the cases and decisions behind them."""
