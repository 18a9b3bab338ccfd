"""The tools as a language model calls them: by name, with JSON in and JSON out. It knows no protocol."""
