"""Boards, cards and tokens as plain shapes, which any page can draw."""
