"""What can be wrong with a Slack app's set-up."""

from adapters.port import Finding, Misconfigured
from adapters.settings import SlackSettings
from adapters.setup import SLACK_OPTIONAL_SCOPES, SLACK_SCOPES
from adapters.slack.api import FAILURES, Api, Identity, reason


async def examine(settings: SlackSettings) -> list[Finding]:
    try:
        api = Api(settings)
        try:
            me = await api.identify()
            return [Finding("Slack bot token", True, f"{me.team_name} ({me.team})"), _scopes(me), await _app_token(api)]
        finally:
            await api.close()
    except Misconfigured as error:
        return [Finding("Slack bot token", False, "cannot be used", str(error))]
    except FAILURES as error:
        return [Finding("Slack", False, reason(error), f"Check that {settings.api_url} can be reached.")]


def _scopes(me: Identity) -> Finding:
    if missing := [scope for scope in SLACK_SCOPES if scope not in me.scopes]:
        fix = "Add them under OAuth & Permissions, then reinstall the app."
        return Finding("Slack scopes", False, f"missing {', '.join(missing)}", fix)
    if lacking := [
        f"{scope} would add {use}" for scope, use in SLACK_OPTIONAL_SCOPES.items() if scope not in me.scopes
    ]:
        how = "The current manifest asks for that, and for the Home tab and the message shortcut: see docs/slack.md"
        return Finding("Slack scopes", True, f"{'; '.join(lacking)}. {how}")
    return Finding("Slack scopes", True)


async def _app_token(api: Api) -> Finding:
    try:
        await api.socket_url()
    except Misconfigured as error:
        return Finding("Slack app token", False, "cannot be used", str(error))
    return Finding("Slack app token", True)
