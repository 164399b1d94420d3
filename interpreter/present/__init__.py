"""Views and events become plain data that any table can show."""
