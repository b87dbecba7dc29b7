import html
import zlib
from urllib.parse import parse_qsl

from tests.support.hosts.server import HostServer, iso, route

TIME = "%Y-%m-%dT%H:%M:%S+0000"
SIGN_IN = {"client_id": "1_id", "client_secret": "the-client-secret", "username": "me", "password": "the pässword"}


def tag_id(label):
    return zlib.crc32(label.encode())


class Wallabag(HostServer):
    def answer(self, request):
        if request.path != "/oauth/v2/token":
            return super().answer(request)
        if dict(parse_qsl(request.body.decode())) != {"grant_type": "password", **SIGN_IN}:
            return 400, {"error": "invalid_grant"}
        return 200, {"access_token": self.token, "expires_in": 3600}

    def record(self, saved, detail="full"):
        return {
            "id": saved.id,
            "uid": None if saved.private else "5f0c",
            "url": saved.url,
            "title": saved.title,
            "content": f"<p>{html.escape(saved.text)}</p>" if detail == "full" else None,
            "is_archived": int(saved.archived),
            "is_public": not saved.private,
            "tags": [{"id": tag_id(tag), "label": tag, "slug": tag} for tag in saved.tags],
            "created_at": iso(saved.created, TIME),
            "updated_at": iso(saved.modified, TIME),
        }

    @route("GET", "/api/entries.json")
    def page(self, request):
        number, size = int(request.query.get("page", 1)), int(request.query.get("perPage", 30))
        found, pages = list(self.bookmarks.values()), max(1, -(-len(self.bookmarks) // size))
        if number > pages:
            return self.missing()
        items = [
            self.record(saved, request.query.get("detail", "full")) for saved in found[(number - 1) * size :][:size]
        ]
        return 200, {"page": number, "pages": pages, "total": len(found), "_embedded": {"items": items}}

    @route("GET", r"/api/entries/(\d+).json")
    def one(self, request, saved):
        return 200, self.record(saved)

    @route("POST", r"/api/entries/(\d+)/tags.json")
    def tag(self, request, saved):
        labels = [label.strip().lower() for label in request.json["tags"].split(",")]
        self.edit(saved, tags=list(dict.fromkeys(saved.tags + labels)))
        return 200, self.record(saved)

    @route("DELETE", r"/api/entries/(\d+)/tags/(\d+).json")
    def untag(self, request, saved, id):
        self.edit(saved, tags=[tag for tag in saved.tags if tag_id(tag) != int(id)])
        return 200, self.record(saved)
