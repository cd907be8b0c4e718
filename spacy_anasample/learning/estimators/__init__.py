"""scikit-learn estimators for pairs, and their stored form, which needs NumPy alone."""
