"""The `seabattle` command, and what it starts or builds."""
