"""Fitting the neural method to votes. Only this package needs lightgbm."""
