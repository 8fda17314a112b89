"""Where rows come from: generators with a known truth, built-in tables and users' tables."""
