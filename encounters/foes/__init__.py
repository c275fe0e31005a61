"""Figures that play themselves at the table: giving them orders, and Play the foes."""
