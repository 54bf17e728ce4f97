"""A model as one SELECT. sqlglot does all the quoting, and loads only with these modules."""
