"""Read filings that come as parallel lists, as the SEC's do, and keep the newest quarterly one."""

from localsite import serve, wellworn

FILINGS = [
    ("8-K", "2026-01-12", "0000512-26-000004"),
    ("10-Q", "2025-11-05", "0000512-25-000079"),
    ("4", "2025-10-17", "0000512-25-000071"),
    ("10-Q", "2025-08-06", "0000512-25-000057"),
    ("10-K", "2025-02-19", "0000512-25-000012"),
]


def api(path: str, query: dict[str, str]) -> object:
    if path != "/submissions/CIK0000000512.json":
        return None
    forms, days, numbers = zip(*FILINGS, strict=True)
    recent = {"accessionNumber": numbers, "filingDate": days, "form": forms}
    return {"name": "Kettle Works", "filings": {"recent": recent}}


site = serve(api)
wellworn(
    f"learn {site}/submissions/CIK0000000512.json form=10-Q filed=2025-11-05 accession=0000512-25-000079 "
    "--where 'form == 10-Q' --sort -filed --top 1 --out workflows/newest-10q --force"
)
FILINGS[:0] = [("4", "2026-05-08", "0000512-26-000033"), ("10-Q", "2026-05-06", "0000512-26-000031")]
wellworn("run workflows/newest-10q --format jsonl")
