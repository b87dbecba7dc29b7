from tests.support.hosts.server import HostServer, iso, route


class Linkding(HostServer):
    def accepts(self, authorization):
        return authorization in (f"Token {self.token}", f"Bearer {self.token}")

    def record(self, saved):
        return {
            "id": saved.id,
            "url": saved.url,
            "title": saved.title,
            "description": saved.text,
            "notes": "",
            "is_archived": saved.archived,
            "shared": not saved.private,
            "tag_names": sorted(saved.tags),
            "date_added": iso(saved.created),
            "date_modified": iso(saved.modified),
        }

    @route("GET", "/api/bookmarks/(?:archived/)?")
    def page(self, request):
        found = [saved for saved in self.bookmarks.values() if saved.archived == ("archived" in request.path)]
        limit, offset = int(request.query.get("limit", 100)), int(request.query.get("offset", 0))
        onward = f"{self.url}{request.path}?limit={limit}&offset={offset + limit}"
        results = [self.record(saved) for saved in found[offset : offset + limit]]
        return 200, {"count": len(found), "next": onward if offset + limit < len(found) else None, "results": results}

    @route("GET", r"/api/bookmarks/(\d+)/")
    def one(self, request, saved):
        return 200, self.record(saved)

    @route("PATCH", r"/api/bookmarks/(\d+)/")
    def patch(self, request, saved):
        names = ",".join(request.json["tag_names"]).split(",")
        self.edit(saved, tags=[name.strip().replace(" ", "-") for name in names if name.strip()])
        return 200, self.record(saved)
