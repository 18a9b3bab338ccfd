"""Random arguments that fit a tool's input schema, so that a new tool is called without a word here."""

# For parameters that take neither an id nor free text.
_CHOICES = {
    "style": ["bibtex", "apa"],
    "section": ["", "Introduction", "1"],
    "authors": ["Ivo Marsh"],
    "venues": ["ICML"],
    "time": ["07:15"],
    "zone": ["UTC"],
    "until": ["2026-12-01"],
}
_OPTIONAL_SHARE = 0.3


def random_arguments(random, schema, ids, texts, name=""):
    if "enum" in schema:
        return random.choice(schema["enum"])
    match schema["type"]:
        case "object":
            values = {}
            for key, inner in schema["properties"].items():
                if key in schema["required"] or random.random() < _OPTIONAL_SHARE:
                    values[key] = random_arguments(random, inner, ids, texts, key)
            return values
        case "array":
            length = random.choice((1, 1, 1, 2))
            return [random_arguments(random, schema["items"], ids, texts, name) for _ in range(length)]
        case "boolean":
            return random.random() < 0.3
        case "integer" | "number":
            return schema.get("default", max(schema.get("minimum", 1), 1))
    if name.split("_")[-1] in ("id", "ids", "like"):
        return random.choice(ids)
    return random.choice(_CHOICES.get(name, texts))
