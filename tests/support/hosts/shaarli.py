import base64
import hmac
import json
import time

from tests.support.hosts.server import HostServer, iso, route

TIME = "%Y-%m-%dT%H:%M:%S+00:00"


def decoded(part):
    return base64.urlsafe_b64decode(part + "===")


class Shaarli(HostServer):
    def accepts(self, authorization):
        signed, _, signature = authorization.removeprefix("Bearer ").rpartition(".")
        if not signed or decoded(signature) != hmac.digest(self.token.encode(), signed.encode(), "sha512"):
            return False
        return 0 <= time.time() - json.loads(decoded(signed.split(".")[1]))["iat"] <= 540

    def record(self, saved):
        return {
            "id": saved.id,
            "url": saved.url or f"{self.url}/shaare/s{saved.id}",
            "shorturl": f"s{saved.id}",
            "title": saved.title,
            "description": saved.text,
            "tags": saved.tags,
            "private": saved.private,
            "created": iso(saved.created, TIME),
            "updated": iso(saved.modified, TIME) if saved.modified > saved.created else "",
        }

    @route("GET", "/api/v1/info")
    def info(self, request):
        return 200, {"global_counter": len(self.bookmarks), "settings": {"tags_separator": " "}}

    @route("GET", "/api/v1/links")
    def page(self, request):
        limit = request.query.get("limit", "20")
        found = list(reversed(self.bookmarks.values()))[: None if limit == "all" else int(limit)]
        return 200, [self.record(saved) for saved in found]

    @route("GET", r"/api/v1/links/(\d+)")
    def one(self, request, saved):
        return 200, self.record(saved)

    @route("PUT", r"/api/v1/links/(\d+)")
    def replace(self, request, saved):
        link = {"url": "", "title": "", "description": "", "tags": [], "private": False} | request.json
        if link["url"] and any(other.url == link["url"] for other in self.bookmarks.values() if other is not saved):
            return 409, {}
        tags = " ".join(link["tags"]).split()
        self.edit(
            saved, url=link["url"], title=link["title"], text=link["description"], tags=tags, private=link["private"]
        )
        return 200, self.record(saved)
