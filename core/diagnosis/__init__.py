"""Results in, plain sentences out. Every sentence is made from the numbers, and is plain text."""
