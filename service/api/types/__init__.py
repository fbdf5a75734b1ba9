"""Output types. Each reads its fields off the view of the same name."""
