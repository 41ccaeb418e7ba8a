"""Exported and imported models beside `nn predict`, on real rows."""
