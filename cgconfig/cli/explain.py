import click

from cgconfig.generate.rule_pages import explain_rule, list_rules
from cgconfig.report.terminal import echo


@click.command()
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Describe one rule, or list them all."""
    echo(explain_rule(rule) if rule else list_rules())
