"""How `setup` and `doctor` show a check's result."""

from adapters.check_result import Finding


def is_failure(finding: Finding) -> bool:
    return not finding.ok and not finding.warning


def describe(subject: str, finding: Finding) -> str:
    if finding.ok:
        mark = "ok"
    elif finding.warning:
        mark = "note"
    else:
        mark = "FAIL"
    description = f"{mark:<5}{subject:<10}{finding.message}"
    if finding.fix:
        description += f"\n{'':<15}{finding.fix}"
    return description
