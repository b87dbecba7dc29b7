"""The words from which the sample's pages are made."""

from typing import NamedTuple

Phrases = dict[str, str]
"""A phrase for a title, and the comma-separated tags that it calls for."""


class Topic(NamedTuple):
    tag: str
    sites: str
    subjects: Phrases
    forms: Phrases


_TECHNICAL = {
    "{}: a practical introduction": "tutorial",
    "Getting started with {}": "tutorial,beginner",
    "A cheat sheet for {}": "reference,cheatsheet",
    "Five common mistakes with {}": "best practices",
    "{} in depth": "reference",
    "What a year of {} taught us": "case study",
    "Making the most of {} (talk)": "video,talk",
    "Troubleshooting {}": "debugging",
}
_KITCHEN = {
    "{}, step by step": "recipe",
    "The only recipe you need for {}": "recipe",
    "{} for busy weeknights": "recipe,quick",
    "The science of {}": "food science",
    "{} on a budget": "recipe,budget",
    "Watch: {} from scratch": "video,recipe",
}
_HOBBY = {
    "A beginner's guide to {}": "beginner,howto",
    "{} on a budget": "budget",
    "What to buy for {}": "gear,review",
    "Ten ideas for {}": "inspiration",
    "{}: a checklist": "checklist",
    "Watch: {} explained": "video,howto",
    "Notes from a first year of {}": "essay",
}
_READING = {
    "{}, explained": "explainer",
    "What we get wrong about {}": "essay",
    "The best books on {}": "books",
    "A long read on {}": "longread,essay",
    "Podcast: {}": "podcast",
    "{} in six charts": "visualization,explainer",
}

TOPICS = (
    Topic(
        "python",
        "snakepit pynotes codeweekly",
        {
            "FastAPI": "fastapi,api,web development",
            "Django models": "django,orm,web development",
            "asyncio": "asyncio,concurrency",
            "pytest fixtures": "pytest,testing",
            "Python type hints": "typing,mypy",
            "pandas": "pandas,data science",
            "Python packaging": "packaging,pip",
        },
        _TECHNICAL,
    ),
    Topic(
        "machine learning",
        "gradients mlnotes codeweekly",
        {
            "PyTorch": "pytorch,deep learning,python",
            "recommender systems": "recommenders,collaborative filtering",
            "transformer models": "transformers,nlp,deep learning",
            "gradient boosting": "boosting,data science",
            "text embeddings": "embeddings,nlp,search",
            "Bayesian statistics": "bayesian,statistics",
        },
        _TECHNICAL,
    ),
    Topic(
        "databases",
        "queryplan tuples opslog",
        {
            "PostgreSQL indexes": "postgresql,sql,performance",
            "SQLite": "sqlite,sql",
            "PostgreSQL replication": "postgresql,replication",
            "window functions": "sql,analytics",
            "Redis caching": "redis,caching,performance",
            "full-text search": "search,postgresql",
        },
        _TECHNICAL,
    ),
    Topic(
        "web development",
        "viewport boxmodel codeweekly",
        {
            "CSS grid": "css,layout,design",
            "web components": "javascript,web components",
            "TypeScript": "typescript,javascript,typing",
            "accessible forms": "accessibility,html,design",
            "React hooks": "react,javascript",
            "web fonts": "typography,css,design",
        },
        _TECHNICAL,
    ),
    Topic(
        "self-hosting",
        "opslog homerack",
        {
            "Docker Compose": "docker,containers,devops",
            "WireGuard": "wireguard,vpn,networking",
            "encrypted backups": "backups,security",
            "a Raspberry Pi server": "raspberry pi,linux",
            "nginx": "nginx,networking,devops",
            "home automation": "home automation,raspberry pi",
        },
        _TECHNICAL,
    ),
    Topic(
        "cooking",
        "stockpot weeknight",
        {
            "ramen": "ramen,japanese,soup",
            "red lentil dal": "indian,vegetarian,lentils",
            "fresh pasta": "pasta,italian",
            "mushroom risotto": "italian,rice,vegetarian",
            "kimchi": "fermentation,korean",
            "black bean tacos": "mexican,vegetarian",
        },
        _KITCHEN,
    ),
    Topic(
        "baking",
        "crumb stockpot",
        {
            "sourdough bread": "sourdough,bread,fermentation",
            "focaccia": "bread,italian",
            "croissants": "pastry,french",
            "crème brûlée": "dessert,french",
            "pizza dough": "pizza,italian,bread",
            "chocolate cake": "dessert,chocolate",
        },
        _KITCHEN,
    ),
    Topic(
        "gardening",
        "allotment seedtray",
        {
            "growing tomatoes": "tomatoes,vegetables",
            "composting": "compost,soil,sustainability",
            "balcony herbs": "herbs,small spaces",
            "pruning fruit trees": "pruning,trees",
            "planting for bees": "pollinators,flowers,sustainability",
            "houseplants": "houseplants,small spaces",
        },
        _HOBBY,
    ),
    Topic(
        "travel",
        "slowroutes trailhead",
        {
            "Japan by rail": "japan,trains",
            "hiking in the Alps": "hiking,mountains,europe",
            "night trains": "trains,europe",
            "bikepacking": "cycling,camping",
            "café hopping in Lisbon": "portugal,café,europe",
            "wild camping": "camping,hiking",
        },
        _HOBBY,
    ),
    Topic(
        "photography",
        "aperture darkroom",
        {
            "street photography": "street,composition",
            "developing film": "film,analog,diy",
            "portrait lighting": "portraits,lighting",
            "photographing the Milky Way": "astrophotography,astronomy",
            "mountain landscapes": "landscape,mountains,composition",
            "raw editing": "editing,open source",
        },
        _HOBBY,
    ),
    Topic(
        "science",
        "fieldnotes longview",
        {
            "black holes": "astronomy,physics",
            "exoplanets": "astronomy,space",
            "gene editing": "biology,genetics",
            "ocean currents": "climate,oceans",
            "sleep": "health,neuroscience",
            "solar power": "energy,climate,sustainability",
        },
        _READING,
    ),
    Topic(
        "history",
        "longview marginalia",
        {
            "Roman roads": "rome,archaeology,engineering",
            "the Silk Road": "trade,asia",
            "the printing press": "printing,typography",
            "medieval maps": "maps,medieval",
            "early computers": "computing,engineering",
            "Edo Japan": "japan,asia",
        },
        _READING,
    ),
)

RESPELLINGS = {
    "machine learning": ("machine-learning", "MachineLearning"),
    "web development": ("web-development", "webdev"),
    "self-hosting": ("selfhosting", "self hosting"),
    "postgresql": ("PostgreSQL", "postgres"),
    "javascript": ("JavaScript",),
    "recipe": ("recipes",),
    "tutorial": ("tutorials",),
    "howto": ("how-to",),
    "café": ("cafe",),
}
"""Other ways in which some users write a tag."""

HABITS = ("to read", "favourite", "work", "someday", "weekend", "to share")
"""Tags that say more about the user than about the page."""
