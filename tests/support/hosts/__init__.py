"""Small servers that behave as the bookmark managers do, in what a connector relies on and in what could trip it."""

from tests.support.hosts.karakeep import Karakeep
from tests.support.hosts.linkding import Linkding
from tests.support.hosts.linkwarden import Linkwarden
from tests.support.hosts.shaarli import Shaarli
from tests.support.hosts.wallabag import Wallabag

SERVERS = {server.__name__.lower(): server for server in (Linkding, Karakeep, Linkwarden, Shaarli, Wallabag)}
