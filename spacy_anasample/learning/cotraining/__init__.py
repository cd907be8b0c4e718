"""Co-training after Müller, Rapp and Strube (2002)."""
