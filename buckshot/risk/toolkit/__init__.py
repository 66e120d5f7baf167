"""The interface of Christopher Archibald's RISK teaching toolkit, over this package's engine.

Nothing here is public. An agent file imports it as `risktools` and `gui`, inside its own process.
"""
