"""Live runs for many visitors: a registry of jobs, a fair queue and the workers behind it."""
