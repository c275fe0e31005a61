"""Benchmarks: `./run bench NAME`. To add one, write a module with `figures()` and name it in `__main__.BENCHES`."""
