"""Learn a JSON API that pages by cursor, and keep the best-paid jobs of any city."""

from localsite import serve, wellworn

ROLES = ["Baker", "Welder", "Nurse", "Pilot", "Tailor", "Surveyor", "Chemist"]
JOBS = [
    {"title": role, "city": city, "pay": {"yearly": 31_000 + 1_700 * (len(role) * (place + len(city)) % 23)}}
    for city in ("Leeds", "São Paulo")
    for place, role in enumerate(ROLES)
]


def api(path: str, query: dict[str, str]) -> object:
    if path != "/v1/jobs":
        return None
    jobs = [job for job in JOBS if job["city"] == query["city"]]
    start = int(query.get("cursor", "c0").removeprefix("c"))
    return {
        "jobs": jobs[start : start + 3],
        "next_cursor": f"c{start + 3}" if start + 3 < len(jobs) else None,
    }


site = serve(api)
wellworn(
    f"learn '{site}/v1/jobs?city=Leeds' title=Baker salary=34400 --param city=Leeds "
    "--where 'salary > 35000' --sort -salary --top 3 --out workflows/jobs --force"
)
wellworn("run workflows/jobs --format jsonl --param city='São Paulo'")
