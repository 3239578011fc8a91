"""What a program calls. The command line reads its options through the same `settings`."""
