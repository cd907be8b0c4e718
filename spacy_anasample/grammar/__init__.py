"""What German grammar says about a parse: clauses, markables, agreement and binding."""
