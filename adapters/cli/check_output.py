"""How `setup` and `doctor` show a check's result."""

from adapters.check_result import Finding


def is_failure(finding: Finding) -> bool:
    return not finding.ok and not finding.warning


def describe(subject: str, finding: Finding) -> str:
    mark = "FAIL" if is_failure(finding) else "ok" if finding.ok else "note"
    return f"{mark:<5}{subject:<10}{finding.message}" + (f"\n{'':<15}{finding.fix}" if finding.fix else "")
