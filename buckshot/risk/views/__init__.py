"""RISK's screens as state, messages and markup."""
