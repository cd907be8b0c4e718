"""The studies of the two papers, for any corpus."""
