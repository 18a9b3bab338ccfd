"""The live source that has a conference."""

_BY_YEAR = ("NeurIPS", "ICML", "ICLR", "CVPR", "ICCV", "WACV")
_IN_ANTHOLOGY = ("ACL", "EMNLP", "NAACL", "EACL", "COLING")
# The conference sites and the Anthology's present naming both start here.
_FIRST_YEAR = 2020


def source_of(venue: str | None, year: int | None) -> str:
    """As in "neurips:2024"; empty if there is none."""
    if not venue or not year or year < _FIRST_YEAR:
        return ""
    if venue in _BY_YEAR:
        return f"{venue.lower()}:{year}"
    if venue in _IN_ANTHOLOGY:
        return f"acl:{year}.{venue.lower()}"
    return ""
