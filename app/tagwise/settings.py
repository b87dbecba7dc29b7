"""Every setting. Each is read from the environment variable TAGWISE_<NAME>."""

import json
from typing import Any

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from tagwise.core.model.options import MAX_ANTECEDENT, RuleOptions, TrainingOptions
from tagwise.errors import Invalid

PREFIX = "TAGWISE_"
_RULES = RuleOptions()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True)

    database_url: SecretStr = SecretStr("sqlite:///tagwise.db")
    site: str | None = None
    auto_migrate: bool = True
    admin_key: SecretStr | None = None
    default_private: bool = False
    stale_seconds: float = Field(30, gt=0)
    cors_origins: str = Field("", pattern=r"^(\*|[a-z-]+://[^/,\s]+(, *[a-z-]+://[^/,\s]+)*)?$")
    rate_limit: float = Field(50, ge=0)
    access_log: bool = True
    sites_memory_mb: float = Field(1000, ge=0)
    encoder: str = "Xenova/all-MiniLM-L6-v2"

    auto_retrain: bool = True
    retrain_min_changes: int = Field(50, ge=1)
    retrain_share: float = Field(0.05, ge=0)
    retrain_interval_seconds: float = Field(600, ge=0)
    keep_models: int = Field(3, ge=1)
    concurrent_jobs: int = Field(2, ge=1)
    job_lease_seconds: float = Field(20, ge=1)
    dask_scheduler: str | None = None

    min_support: float = Field(_RULES.min_support, ge=0, le=1)
    min_confidence: float = Field(_RULES.min_confidence, ge=0, le=1)
    max_antecedent: int = Field(_RULES.max_antecedent, ge=1, le=MAX_ANTECEDENT)
    max_consequents: int = Field(_RULES.max_consequents or 0, ge=0)
    stereotype_from: int | None = Field(None, ge=1)
    individual_from: int | None = Field(None, ge=1)
    stereotypes: int | None = Field(None, ge=1)
    communities: int | None = Field(None, ge=1)
    alpha: float | None = Field(None, ge=0, le=1)
    seed: int = Field(0, ge=0, lt=2**32)

    def training_options(self) -> TrainingOptions:
        return TrainingOptions(
            rules=RuleOptions(self.min_support, self.min_confidence, self.max_antecedent, self.max_consequents or None),
            stereotype_from=self.stereotype_from,
            individual_from=self.individual_from,
            stereotypes=self.stereotypes,
            communities=self.communities,
            alpha=self.alpha,
            seed=self.seed,
        )

    def environment(self) -> dict[str, str]:
        """The variables that give a child process these same settings."""
        return {PREFIX + name.upper(): _variable(getattr(self, name)) for name in type(self).model_fields}


def load_settings(**overrides: Any) -> Settings:
    try:
        settings = Settings(**overrides)
    except ValidationError as error:
        first = error.errors()[0]
        raise Invalid(first["msg"], PREFIX + str(first["loc"][0]).upper()) from None
    except SettingsError as error:
        raise Invalid(str(error)) from None
    if settings.stereotype_from and settings.individual_from and settings.stereotype_from > settings.individual_from:
        raise Invalid(f"must not be above {PREFIX}INDIVIDUAL_FROM", f"{PREFIX}STEREOTYPE_FROM")
    return settings


def _variable(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)
