"""From files and command lines to deployments, with the place of every value."""
