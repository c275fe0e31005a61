"""What `./run` does. It runs before anything is installed, so it imports only the standard library."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
