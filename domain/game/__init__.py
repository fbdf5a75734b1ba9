"""What a game supplies, the chance that it draws on, and the installed games."""
