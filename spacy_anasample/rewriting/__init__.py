"""Replace pronouns by what they stand for, in grammatical German."""
