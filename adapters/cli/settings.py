"""Settings, from the environment or a `.env` file in the current folder. `.env.example` explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from adapters.discord.config import DiscordConfig
from adapters.slack.config import SlackConfig
from bot.errors import PaperbotError
from bot.models.embedder import DEFAULT_MODEL
from bot.store.database import parse_url

ENV_FILE = Path(".env")


def _split(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return value.replace(",", " ").split()


def _web_address(value: str) -> str:
    if not value.startswith(("http://", "https://")):
        raise ValueError("it must start with http:// or https://")
    return value


Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=ENV_FILE, env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_client_id: str | None = None
    slack_client_secret: SecretStr | None = None
    paperbot_encryption_key: SecretStr | None = None
    paperbot_slack_host: str = "127.0.0.1"
    paperbot_slack_port: Port = 3000
    paperbot_slack_api_url: WebAddress | None = None

    discord_token: SecretStr | None = None
    paperbot_discord_message_content: bool = False
    paperbot_discord_shard_count: int | None = None
    paperbot_discord_shard_ids: Annotated[tuple[int, ...] | None, NoDecode, BeforeValidator(_split)] = None
    paperbot_discord_api_url: WebAddress | None = None
    paperbot_discord_gateway_url: str | None = None

    paperbot_data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path("paperbot"))
    paperbot_replica_dir: Folder | None = None
    paperbot_cache_dir: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("paperbot"))
    paperbot_database_url: SecretStr | None = None
    paperbot_chroma_url: WebAddress | None = None
    paperbot_model: str = DEFAULT_MODEL
    paperbot_tuned: bool = True
    paperbot_larger_model: bool = True

    paperbot_llm_url: WebAddress | None = None
    paperbot_llm_model: str | None = None
    paperbot_llm_key: SecretStr | None = None
    paperbot_llm_seconds: Annotated[float, Field(gt=0)] = 20

    openreview_username: str | None = None
    openreview_password: SecretStr | None = None
    hf_token: SecretStr | None = None
    paperbot_source_mirror: WebAddress | None = None
    paperbot_fetch: bool = True
    paperbot_text_megabytes: Annotated[float, Field(ge=0)] = 1000
    paperbot_admins: Annotated[frozenset[str], NoDecode, BeforeValidator(_split)] = frozenset()

    paperbot_workspaces: Annotated[frozenset[str], NoDecode, BeforeValidator(_split)] = frozenset()
    paperbot_requests_per_minute: Annotated[int, Field(ge=0)] = 60
    paperbot_mcp_url: WebAddress | None = None
    paperbot_health_host: str = "127.0.0.1"
    paperbot_health_port: Port = 9310
    paperbot_log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"

    @property
    def embedded_file(self) -> Path:
        return self.paperbot_data_dir / "paperbot.db"

    @property
    def index_dir(self) -> Path:
        return (self.paperbot_replica_dir or self.paperbot_data_dir) / "index"

    @property
    def uses_larger_model(self) -> bool:
        """A model that the operator names is the only one."""
        return self.paperbot_larger_model and "paperbot_model" not in self.model_fields_set

    @property
    def text_room(self) -> int:
        """In bytes."""
        return int(self.paperbot_text_megabytes * 1e6)

    @property
    def sqlite_file(self) -> Path | None:
        """The database's file; None with PostgreSQL."""
        given = reveal(self.paperbot_database_url)
        if not given:
            return self.embedded_file
        url = parse_url(given)
        if url.get_backend_name() != "sqlite":
            return None
        return Path(str(url.database))

    @property
    def slack(self) -> SlackConfig:
        return SlackConfig(
            bot_token=reveal(self.slack_bot_token),
            app_token=reveal(self.slack_app_token),
            signing_secret=reveal(self.slack_signing_secret),
            api_url=self.paperbot_slack_api_url,
            client_id=self.slack_client_id,
            client_secret=reveal(self.slack_client_secret),
            encryption_key=reveal(self.paperbot_encryption_key),
            host=self.paperbot_slack_host,
            port=self.paperbot_slack_port,
        )

    @property
    def discord(self) -> DiscordConfig | None:
        if self.discord_token is None:
            return None
        return DiscordConfig(
            token=self.discord_token.get_secret_value().strip(),
            api_url=self.paperbot_discord_api_url,
            gateway_url=self.paperbot_discord_gateway_url,
            message_content=self.paperbot_discord_message_content,
            shard_count=self.paperbot_discord_shard_count,
            shard_ids=self.paperbot_discord_shard_ids,
        )

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


def reveal(secret: SecretStr | None) -> str | None:
    if not secret:
        return None
    return secret.get_secret_value().strip()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise PaperbotError(f"A setting is wrong. {'; '.join(faults)}.") from None
    except UnicodeDecodeError:
        raise PaperbotError(f"{ENV_FILE} is not UTF-8 text. Save it again in that encoding.") from None
