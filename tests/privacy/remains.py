"""What is left of a word or an id, in the database's rows and in the bytes of every file."""

import zlib

from sqlalchemy import select

from bot.store.database_copy import all_tables


def tables_with(database, word):
    found = set()
    with database.read() as session:
        for table in all_tables():
            for row in session.connection().execute(select(table)).mappings():
                # A vector's bytes can spell a short id by chance.
                values = {name: value for name, value in row.items() if not isinstance(value, bytes)}
                if table.name == "full_text":
                    values["content"] = zlib.decompress(row["content"])
                if word.lower() in repr(values).lower():
                    found.add(table.name)
    return found


def files_with(folder, content):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path.name for path in files if content.lower() in path.read_bytes().lower()]
