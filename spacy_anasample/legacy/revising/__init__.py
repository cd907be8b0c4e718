"""A second look at the pronouns of plays: a small network weighs what the encoder believes of each entity."""
