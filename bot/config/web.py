"""The `[web]` section of the settings."""

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class WebSettings(BaseModel):
    """The web server, which serves the Memory screen."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    enabled: bool = Field(default=True, description="Serve anything at all.")
    host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description='The address to listen on. "0.0.0.0" is every address: put a proxy that speaks HTTPS in front.',
    )
    port: int = Field(default=8737, ge=0, le=65_535, description="The port to listen on. 0 is any free one.")
    url: str | None = Field(
        default=None,
        pattern=r"^https?://[^\s/?#@]+(/[\w.~-]+)*/?$",
        description='Where people reach it, such as "https://memory.example.com". Unset, links name the host and port.',
    )
    link_minutes: PositiveInt = Field(default=10, description="How long a link to the Memory screen can be opened.")
    session_minutes: PositiveInt = Field(default=120, description="How long a browser then stays signed in.")
    mcp_groups: bool = Field(
        default=False, description="Let members' MCP clients read their groups' briefs and owners, and make handovers."
    )

    def public_url(self, port: int) -> str:
        """The start of every link, with no slash at its end, once the server listens on `port`."""
        host = _EVERY_ADDRESS.get(self.host, self.host)
        return self.url.rstrip("/") if self.url else f"http://{f'[{host}]' if ':' in host else host}:{port}"
