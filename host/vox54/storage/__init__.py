"""The store's SQLite file, and the transactions that change the people in it."""
