"""Fitting a horizon to a set of rules, by value iteration."""
