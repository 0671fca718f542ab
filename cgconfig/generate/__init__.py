"""The files that are made from the specs: schemas, the golden manifest and the rule reference."""
