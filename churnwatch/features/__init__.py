"""What a model sees of a customer: the bank's columns, ratios, trends and macro changes.

Each value comes from one customer's own rows and from what was known on the extract's date, so a customer
has the same features alone and in a batch, in training and in scoring.
"""
