"""What tests and benchmarks share: stand-ins, invented papers, and ways to drive the product."""
