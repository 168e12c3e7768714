"""Turns what a failed dbt printed into one sentence."""

import re


def explain(output: str, task: str) -> str:
    """dbt's first complaint as one sentence, without its banners, times and traceback."""
    complaint = re.split(r"Encountered an error(?: while running operation)?:|^Error:", output, flags=re.MULTILINE)
    reason = complaint[1] if len(complaint) > 1 else output
    if reason.lstrip().startswith("Traceback"):  # dbt itself is broken, and the last line says how.
        reason = reason.strip().splitlines()[-1]
    reason = re.split(r"Traceback \(most recent call last\)|\n\s*> in macro ", reason)[0]
    if "sluice found" in reason and (problems := re.findall(r"^\s*- (.*)", reason, re.MULTILINE)):
        return "\n".join(dict.fromkeys(problems))
    reason = re.sub(r"\d\d:\d\d:\d\d  (\[ERROR\]:)?|(Runtime|Database|Compilation) Error$", "", reason, flags=re.M)
    lines = dict.fromkeys(" ".join(line.split()) for line in reason.splitlines() if line.strip())
    reason = " ".join(lines).rstrip(".!") or "it printed nothing"
    if re.search(r"could not find a macro with the name|package\(s\) installed", reason):
        return "This project's packages are not installed, or lack this sluice: check packages.yml and run `dbt deps`."
    if re.search(r"""profile (named )?['"]|profiles\.yml|profiles-dir|reading profiles""", reason):
        return f"dbt could not use your profile: {reason}."
    return f"dbt could not {task}: {reason}."
