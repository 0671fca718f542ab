"""Turning specs/ into the tables that a run loads. Only maintainers and custom rules pay for importing this."""
