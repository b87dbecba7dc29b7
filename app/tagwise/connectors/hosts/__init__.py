"""The bookmark managers. To add one, write a file with a `Host`, and list it here."""

HOSTS = {
    "linkding": "linkding:Linkding",
    "karakeep": "karakeep:Karakeep",
    "linkwarden": "linkwarden:Linkwarden",
    "shaarli": "shaarli:Shaarli",
    "wallabag": "wallabag:Wallabag",
}
"""Each host's name, and the `module:class` in this package."""
