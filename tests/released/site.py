"""A small site with one of everything that a release stores, and the questions that read it all back."""

from tests.support.waiting import eventually

TOPICS = [["python", "Code", "web"], ["jazz", "music", "live sets"]]
USERS = [*(f"user-{number}" for number in range(8)), "Zoë", "erased"]
SAVED = [
    {"item": "https://example.org/diary?x=1", "tags": ["Secret", "py"], "private": True, "timestamp": 1.5e9 + 0.123456},
    {"item": "日本語", "tags": ["寿司", "Straße"], "title": "Tab\there, 'quoted'", "text": "Two\nlines \\ 🍣"},
    {"item": "backlog", "tags": [], "machine_tags": ["guessed"], "timestamp": "0001-01-01T00:00:00Z"},
    {"item": "item-0-0", "tags": ["py", "python3", "web"], "timestamp": "2020-02-29T12:00:00+01:00"},
    {"item": "deleted", "tags": ["gone"]},
]


def fill(server):
    """Write the site, and return the secrets of its keys by label."""

    def send(method, path, body=None, **options):
        return server.client.request(method, path, json=body, **options).raise_for_status().json()

    def finish(job):
        eventually(lambda: send("GET", f"/admin/jobs/{job['id']}")["state"] == "succeeded", 900)

    crowd = [
        {"user": user, "item": f"item-{at % 2}-{(at + k) % 9}", "tags": TOPICS[at % 2][: 2 + k % 2]}
        | {"timestamp": 1e9 + 3600 * k, "title": f"On {TOPICS[at % 2][0]}, part {k}"}
        for at, user in enumerate(USERS)
        for k in range(6)
    ]
    send("POST", "/posts/batch", {"posts": crowd})
    send("POST", "/users/Zoë/posts/batch", {"posts": SAVED})
    send("DELETE", "/users/Zoë/posts", params={"item": "deleted"})
    undated = b"user,item,tags\nuser-0,undated,python\n"
    finish(send("POST", "/admin/imports", params={"name": "undated.csv"}, content=undated))
    entry = {"item": "catalogued", "title": "A title", "text": "About jazz"}
    server.client.post("/items", json={"items": [entry]}).raise_for_status()
    server.client.put("/items/hidden", params={"item": "item-0-7"}).raise_for_status()
    server.client.put("/users/user-0/dismissals", params={"item": "item-0-8"}).raise_for_status()
    send("POST", "/admin/tags/merge", {"tags": ["python3"], "into": "py"})
    send("POST", "/admin/tags/merge", {"tags": ["py"], "into": "Python"})
    wanted = [
        {"label": "admin", "scope": "admin"},
        {"label": "bound", "scope": "write", "user": "Zoë"},
        {"label": "expiring", "scope": "read", "expires_at": "2999-01-01T00:00:00Z"},
        {"label": "revoked", "scope": "read"},
    ]
    keys = [send("POST", "/admin/keys", key) for key in wanted]
    server.client.delete(f"/admin/keys/{keys[-1]['id']}").raise_for_status()
    server.client.delete("/users/erased").raise_for_status()
    finish(send("POST", "/admin/retrain"))
    return {key["label"]: key["key"] for key in keys}


def questions():
    """Addresses whose answers hold what was stored."""
    lists = ["/admin/keys", "/admin/tags/merges", "/admin/jobs", "/items/hidden", "/items?item=catalogued"]
    return lists + [f"/users/{user}/{what}" for user in USERS for what in ("posts", "dismissals")]
