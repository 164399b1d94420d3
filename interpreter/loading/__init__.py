"""Finds a rulebook with its bases, modules and tables, and reads them."""
