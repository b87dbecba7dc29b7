from tests.support.hosts.server import HostServer, iso, route


class Karakeep(HostServer):
    def record(self, saved):
        tags = [
            {"id": f"t-{tag}", "name": tag, "attachedBy": "ai" if tag in saved.by_ai else "human"} for tag in saved.tags
        ]
        return {
            "id": f"b{saved.id}",
            "createdAt": iso(saved.created),
            "modifiedAt": iso(saved.modified),
            "title": None,
            "archived": saved.archived,
            "note": None,
            "tags": tags,
            "content": {
                "type": "link",
                "url": saved.url,
                "title": saved.title or None,
                "description": saved.text or None,
                "crawlStatus": "success" if saved.title else "pending",
            },
        }

    @route("GET", "/api/v1/bookmarks")
    def page(self, request):
        limit, first = int(request.query.get("limit", 20)), request.query.get("cursor", "b999999999_")
        if limit > 100:
            return 400, {"success": False}
        found = [saved for saved in reversed(self.bookmarks.values()) if saved.id <= int(first[1:].split("_")[0])]
        cursor = f"b{found[limit].id}_{iso(found[limit].created)}" if len(found) > limit else None
        return 200, {"bookmarks": [self.record(saved) for saved in found[:limit]], "nextCursor": cursor}

    @route("GET", r"/api/v1/bookmarks/b(\d+)")
    def one(self, request, saved):
        return 200, self.record(saved)

    @route("POST", r"/api/v1/bookmarks/b(\d+)/tags")
    def attach(self, request, saved):
        new = {name: tag for tag in request.json["tags"] if (name := tag["tagName"].lstrip("#")) not in saved.tags}
        by_ai = {name for name, tag in new.items() if tag.get("attachedBy") == "ai"}
        self.edit(saved, tags=[*saved.tags, *new], by_ai=saved.by_ai - new.keys() | by_ai)
        return 200, {"attached": [f"t-{name}" for name in new]}

    @route("DELETE", r"/api/v1/bookmarks/b(\d+)/tags")
    def detach(self, request, saved):
        ids = [tag.get("tagId") or f"t-{tag['tagName']}" for tag in request.json["tags"]]
        self.edit(saved, tags=[tag for tag in saved.tags if f"t-{tag}" not in ids])
        return 200, {"detached": ids}

    def missing(self):
        return 404, b"Bookmark not found"
