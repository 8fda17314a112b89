"""How fast the lab is, and how much memory it needs. docs/benchmarks.md gives the method and the figures."""
