"""The service's settings, from the environment. .env.example describes each one."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from graph.errors import BadInput


def _origins(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    origins = [origin.rstrip("/").lower() for origin in given.replace(",", " ").split()]
    for origin in origins:
        if origin.count("/") != 2 or "://" not in origin or "*" in origin:
            raise ValueError(f"{origin!r} is not an origin, such as https://app.example.com")
    return origins


Origins = Annotated[list[str], NoDecode, BeforeValidator(_origins)]
JavaSize = Annotated[str, Field(pattern=r"^\d+[mMgG]$")]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ERSTWHILE_", env_ignore_empty=True, validate_by_name=True, frozen=True
    )

    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("erstwhile"))
    cors_origins: Origins = []
    rate_limit: int = Field(6_000, ge=0)
    log_level: LogLevel = "info"

    neo4j_heap: JavaSize = "1g"
    neo4j_page_cache: JavaSize = "512m"
    neo4j_port: int | None = Field(None, ge=1, le=65535)
    java: str | None = None
    maven_mirror: str | None = None

    neo4j_uri: str | None = Field(None, validation_alias="NEO4J_URI")
    neo4j_username: str = Field("neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr = Field(SecretStr(""), validation_alias="NEO4J_PASSWORD")
    neo4j_database: str = Field("neo4j", validation_alias="NEO4J_DATABASE")

    llm_url: str = "http://127.0.0.1:11434/v1"
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_timeout: float = Field(120, gt=0)

    mcp_writes: bool = False
    judging: bool = True
    warming: bool = True
    reranking: bool = True
    worker: bool = True
    alerts_file: Path | None = None

    assist_url: str = "http://127.0.0.1:11434/v1"
    assist_model: str | None = None
    assist_key: SecretStr | None = None
    assist_timeout: float = Field(60, gt=0)

    judge_url: str = "http://127.0.0.1:11434/v1"
    judge_model: str | None = None
    judge_key: SecretStr | None = None
    judge_timeout: float = Field(60, gt=0)


def variable_for(name: str) -> str:
    field = Settings.model_fields.get(name)
    return str(field.validation_alias or f"ERSTWHILE_{name.upper()}") if field else name


def load_settings(**flags: Any) -> Settings:
    """Flags that were given come before the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = f"{error['msg'].removeprefix('Value error, ')}. See .env.example."
        raise BadInput(cause, argument=variable_for(str(error["loc"][0]))) from None
