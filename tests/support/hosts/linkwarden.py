from tests.support.hosts.server import HostServer, iso, route

ME, PAGE = 7, 50


class Linkwarden(HostServer):
    def __init__(self):
        super().__init__()
        self.shared_with_me = set()

    def record(self, saved):
        owner = ME + (saved.id in self.shared_with_me)
        return {
            "id": saved.id,
            "name": saved.title,
            "type": "url",
            "url": saved.url,
            "description": saved.text,
            "aiTagged": bool(saved.by_ai),
            "importDate": None,
            "createdAt": iso(saved.created),
            "updatedAt": iso(saved.modified),
            "collection": {"id": 1, "name": "Unorganized", "ownerId": owner, "isPublic": not saved.private},
            "tags": [{"id": at, "name": tag, "aiGenerated": tag in saved.by_ai} for at, tag in enumerate(saved.tags)],
            "pinnedBy": [],
        }

    @route("GET", "/api/v1/users/me")
    def me(self, request):
        return 200, {"response": {"id": ME}}

    @route("GET", "/api/v1/search")
    def page(self, request):
        cursor = int(request.query.get("cursor", 10**9))
        found = [saved for saved in reversed(self.bookmarks.values()) if saved.id < cursor][:PAGE]
        links, onward = [self.record(saved) for saved in found], found[-1].id if len(found) == PAGE else None
        return 200, {"data": {"links": links, "nextCursor": onward}, "success": True}

    @route("GET", r"/api/v1/links/(\d+)")
    def one(self, request, saved):
        return 200, {"response": self.record(saved)}

    @route("PUT", "/api/v1/links")
    def update(self, request):
        change = request.json
        names = [tag["name"] for tag in change["newData"]["tags"]]
        if any(len(name) > 50 for name in names):
            return 400, {"response": "Some links failed to update"}
        for saved in filter(None, (self.bookmarks.get(link["id"]) for link in change["links"])):
            self.edit(saved, tags=list(dict.fromkeys(names if change["removePreviousTags"] else saved.tags + names)))
        return 200, {"response": "All links updated successfully"}

    def missing(self):
        return 401, {"response": "Collection is not accessible."}
