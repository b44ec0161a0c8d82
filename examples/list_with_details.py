"""Learn a list of books from one of them. The author and the year are on each book's own page."""

from localsite import serve, wellworn

BOOKS = [
    ("Middlemarch", "George Eliot", 1871, 9.5),
    ("Persuasion", "Jane Austen", 1817, 6.25),
    ("Dubliners", "James Joyce", 1914, 7.0),
    ("Moby-Dick", "Herman Melville", 1851, 11.0),
    ("Dracula", "Bram Stoker", 1897, 5.75),
    ("Villette", "Charlotte Brontë", 1853, 8.4),
    ("Kim", "Rudyard Kipling", 1901, 4.9),
]
gone: set[str] = set()


def bookshop(path: str, query: dict[str, str]) -> str | None:
    if path == "/books":
        page = int(query.get("page", 1))
        items = "".join(
            f'<li class="book"><a href="/book/{title}">{title}</a> <b class="price">£{price:.2f}</b></li>'
            for title, _, _, price in BOOKS[3 * page - 3 : 3 * page]
        )
        onward = f'<a rel="next" href="?page={page + 1}">Next</a>' if 3 * page < len(BOOKS) else ""
        return f'<h1>Books</h1><p class="count">{len(BOOKS)} results</p><ul>{items}</ul>{onward}'
    for title, author, year, _ in BOOKS:
        if path == f"/book/{title}" and title not in gone:
            return (
                f"<h1>{title}</h1><dl><dt>Author</dt><dd>{author}</dd><dt>Published</dt><dd>{year}</dd></dl>"
            )
    return None


site = serve(bookshop)
wellworn(
    f"learn {site}/books title=Middlemarch price=9.50 author='George Eliot' year=1871 --all "
    "--out workflows/books --force"
)

BOOKS.append(("Ulysses", "James Joyce", 1922, 14.0))
wellworn("run workflows/books --format csv")

gone.add("Dracula")
wellworn("run workflows/books --format csv", exits=1)
