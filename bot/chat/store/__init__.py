"""What chat keeps between requests. It is the only part of chat that uses the database."""
