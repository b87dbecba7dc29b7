"""The JSON that the HTTP API answers with, shared by the server and the client. See also `core.queries`."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from tagwise.core.model.granularity import Granularity
from tagwise.core.tags.queries import TagAnswer, TagSuggestion
from tagwise.records import JobKind, JobState, Scope

Time = Annotated[str, Field(json_schema_extra={"format": "date-time"}, examples=["2026-01-05T10:00:00Z"])]
ItemName = Annotated[str, Field(examples=["https://example.org/fastapi-tutorial"])]
Tags = Annotated[list[str], Field(examples=[["python", "web development"]])]


class FieldError(TypedDict):
    field: str
    message: str


class Problem(TypedDict):
    """RFC 9457 problem details."""

    type: str
    title: str
    status: int
    detail: str
    request_id: str
    errors: NotRequired[list[FieldError]]


class TagAnswers(TypedDict):
    answers: Annotated[list[TagAnswer], Field(description="In the order of the requests.")]


class Post(TypedDict):
    item: ItemName
    tags: Tags
    timestamp: Annotated[Time | None, Field(description="Null for an undated post.")]
    title: str | None
    text: str | None
    private: bool
    machine_tags: list[str]


Ignored = Annotated[bool, Field(description="Present if the change lost to a newer one.")]


class WrittenPost(Post):
    ignored: NotRequired[Ignored]
    deleted: NotRequired[Annotated[bool, Field(description="With `ignored`: whether no post stands.")]]


class PostPage(TypedDict):
    posts: list[Post]
    next: Annotated[str | None, Field(description="The `cursor` of the next page, or null on the last.")]


class ListedPost(Post):
    catalogue_title: str | None
    rejected_tags: list[str]


class ListedPosts(TypedDict):
    posts: list[ListedPost]
    next: Annotated[str | None, Field(description="The `cursor` from which to go on. A short page may have one too.")]


class Backlog(ListedPosts):
    waiting: Annotated[int, Field(description="How many untagged posts wait for review.")]
    rejected: Annotated[int, Field(description="How many more a rejection has set aside.")]


class Written(TypedDict):
    added: int
    updated: int
    unchanged: int
    ignored: NotRequired[Annotated[int, Field(description="Present if some changes lost to newer ones.")]]
    ignored_items: NotRequired[list[ItemName]]


class Replaced(Written):
    deleted: int
    deleted_items: list[ItemName]
    dry_run: bool


class Deleted(TypedDict):
    deleted: Annotated[bool, Field(description="False if there was nothing to delete.")]


class Erased(Deleted):
    ignored: NotRequired[Ignored]


class DeletedPost(Erased):
    post: NotRequired[Annotated[Post | None, Field(description="With `ignored`: the post as it stands.")]]


class Item(TypedDict):
    item: ItemName
    title: str | None
    text: str | None
    tags: list[str]
    timestamp: Annotated[Time | None, Field(description="When it was published. Null where that is not known.")]
    catalogued: bool
    hidden: bool


class ItemNames(TypedDict):
    items: list[ItemName]


class Dismissals(ItemNames):
    titles: Annotated[dict[str, str], Field(description="By item, for those that have a public title.")]


class Merge(TypedDict):
    id: int
    tags: Annotated[list[str], Field(examples=[["ad tech", "ad-tech"]])]
    into: Annotated[str, Field(examples=["adtech"])]
    created_at: Time


class NewMerge(Merge):
    unused: NotRequired[Annotated[list[str], Field(description="Present if some of `tags` are not in use yet.")]]


class Merges(TypedDict):
    merges: list[Merge]


class OfficialTag(TypedDict):
    tag: Annotated[str, Field(examples=["gdpr"])]
    description: Annotated[str | None, Field(examples=["European privacy law"])]


class Vocabulary(TypedDict):
    tags: list[OfficialTag]
    closed: bool
    blocked: Annotated[list[str], Field(examples=[["misc"]])]


SiteName = Annotated[str, Field(description="`default` is the site that every installation has.", examples=["acme"])]


class Site(TypedDict):
    site: SiteName
    created_at: Time
    awake: Annotated[bool, Field(description="Whether the process that answered has it in memory.")]


class Sites(TypedDict):
    sites: list[Site]


class OwnKey(TypedDict):
    id: Annotated[int, Field(description="0 stands for TAGWISE_ADMIN_KEY.")]
    site: SiteName
    scope: Scope
    user: Annotated[str | None, Field(description="The one user whose data the key reaches, if it is bound.")]
    label: str | None
    expires_at: Time | None


class Key(OwnKey):
    created_at: Time


class NewKey(Key):
    key: Annotated[str, Field(description="The secret. Only its hash is stored, so it is shown this once.")]


class Keys(TypedDict):
    keys: list[Key]


ConnectorMode = Literal["preview", "write", "undo"]


class ConnectorRun(TypedDict):
    state: Literal["succeeded", "failed"]
    mode: ConnectorMode
    started_at: Time
    finished_at: Time
    error: str | None
    bookmarks: Annotated[int, Field(description="How many were read from the host.")]
    mirrored: Annotated[int, Field(description="Posts that were new or had changed.")]
    deleted: int
    skipped: Annotated[int, Field(description="Bookmarks that cannot be stored, or that the host would not change.")]
    untagged: int
    tagged: Annotated[int, Field(description="Bookmarks tagged, or that a preview would tag, or that an undo cleared.")]
    min_score: float
    precision: Annotated[float | None, Field(description="The share of right tags among those for held-out posts.")]
    held_out: int


class Connector(TypedDict):
    user: str
    name: str
    host: Annotated[str, Field(examples=["linkding"])]
    url: Annotated[str, Field(examples=["https://links.example"])]
    last_run: Annotated[ConnectorRun | None, Field(description="Null until a pass has ended.")]


class Connectors(TypedDict):
    connectors: list[Connector]


class ConnectorPass(TypedDict):
    lease: str
    memory: Annotated[dict[str, str], Field(description="What earlier passes saved. Its form is the connector's own.")]
    taken: Annotated[list[str], Field(description="The keys beginning with @ that the user's other connectors hold.")]


class Prepared(TypedDict):
    ready: bool


class Proposals(TypedDict):
    tags: Annotated[dict[str, list[TagSuggestion]], Field(description="By item, the best first.")]


class Job(TypedDict):
    id: int
    kind: JobKind
    state: JobState
    stage: str | None
    progress: Annotated[float, Field(description="How much of the stage is done, from 0 to 1.")]
    error: str | None
    result: dict[str, Any] | None
    attempts: int
    created_at: Time
    started_at: Time | None
    finished_at: Time | None


class Jobs(TypedDict):
    jobs: list[Job]


class Model(TypedDict):
    id: int
    active: bool
    available: Annotated[bool, Field(description="Whether it can be rolled back to.")]
    created_at: Time
    activated_at: Time
    age_seconds: float
    summary: Annotated[dict[str, Any], Field(description="Sizes, chosen settings, held-out quality and notes.")]


class Models(TypedDict):
    models: list[Model]


class Sizes(TypedDict):
    users: int
    items: int
    tags: int
    posts: int
    taggings: int


class EncoderStatus(TypedDict):
    name: str
    state: Annotated[
        Literal["ready", "loading", "unavailable", "off"],
        Field(description="Unless it is `ready`, answers come from words alone."),
    ]
    error: Annotated[str | None, Field(description="Why it is unavailable.")]
    texts: Annotated[int, Field(description="The posts, catalogue entries and tags that have a vector.")]
    waiting: Annotated[int, Field(description="Those that are still to be encoded.")]


class Status(TypedDict):
    version: str
    site: SiteName
    data: Sizes
    model: Annotated[Model | None, Field(description="The model that this process serves.")]
    encoder: EncoderStatus
    users_by_granularity: dict[Granularity, int]
    writable: bool
    lag_seconds: float


class Health(TypedDict):
    status: Annotated[str, Field(examples=["live"])]


class Readiness(TypedDict):
    status: Annotated[str, Field(examples=["ready"])]
    writable: Annotated[bool, Field(description="False while the database is away and answers come from memory.")]
