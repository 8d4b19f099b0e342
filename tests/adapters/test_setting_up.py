"""A new operator's way through the guides: `omoide init`, then `omoide doctor` against the simulators."""

import asyncio
import json
import stat

import pytest

from adapters.setup import discord_invite, slack_manifest
from bot.config import load
from tests.simulators.base import BOT
from tests.simulators.discord_objects import GUILD, TOKEN
from tests.simulators.slack_api import APP_TOKEN, BOT_TOKEN
from tests.simulators.telegram_api import TOKEN as TELEGRAM_TOKEN
from tests.support.process import omoide

TOKENS = {
    "SLACK_BOT_TOKEN": BOT_TOKEN,
    "SLACK_APP_TOKEN": APP_TOKEN,
    "DISCORD_TOKEN": TOKEN,
    "TELEGRAM_TOKEN": TELEGRAM_TOKEN,
}
UNSET = dict.fromkeys(TOKENS, "")


@pytest.fixture
async def rigs(set_up, encoder):
    return {name: await set_up(name) for name in ("slack", "discord", "telegram")}


async def doctor(config, rigs, env):
    """First the config is pointed at the simulators, which `omoide init` knows nothing of."""
    text = config.read_text()
    for name, rig in rigs.items():
        header = "[[slack]]\n" if name == "slack" else f"[{name}]\n"
        urls = "".join(f'{key} = "{value}"\n' for key, value in rig.sim.config().items() if key.endswith("_url"))
        assert header in text
        text = text.replace(header, header + urls)
    config.write_text(text)
    return await asyncio.to_thread(omoide, "doctor", "--config", config, env=env)


async def test_pasted_tokens_make_a_set_up_that_the_doctor_passes(tmp_path, rigs):
    team = rigs["telegram"].team
    answers = ["y", "y", "y", BOT_TOKEN, APP_TOKEN, TOKEN, "My Server", GUILD, TELEGRAM_TOKEN, team, "Mars", "Tokyo"]
    done = await asyncio.to_thread(omoide, "init", input="\n".join(answers) + "\n\n\n", cwd=tmp_path, env=UNSET)
    assert done.returncode == 0, done.stderr
    manifest, _ = json.JSONDecoder().raw_decode(done.stdout[done.stdout.index("{") :])
    assert (manifest, discord_invite(BOT) in done.stdout) == (slack_manifest(), True)
    assert "is a number" in done.stdout + done.stderr
    assert 'timezone = "Asia/Tokyo"' in (tmp_path / "config.toml").read_text()

    config = tmp_path / "config.toml"
    assert (load(config).discord.spaces, load(config).telegram.chats) == ((GUILD,), (team,))
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600

    checked = await doctor(config, rigs, UNSET)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    for subject in ("Data folder", "Embedder", "Slack scopes", "Discord intents", f"Telegram admin rights in {team}"):
        assert f"ok    {subject}" in checked.stdout
    shown = config.read_text() + done.stdout + done.stderr + checked.stdout + checked.stderr
    assert [token for token in TOKENS.values() if token in shown] == []


async def test_after_flags_the_doctor_gives_the_fix_for_each_step_left_out(tmp_path, rigs):
    config = tmp_path / "my bot" / "config.toml"
    flags = ["--slack", "--discord", f"--telegram-chat={rigs['telegram'].team}"]
    done = await asyncio.to_thread(omoide, "init", "--config", config, *flags, env=UNSET)
    assert f"omoide doctor --config '{config}'" in done.stdout
    assert all(f"Set {variable}" in done.stdout for variable in TOKENS)
    # A channel's id, which is what the bot gives a stranger, has a place to go.
    assert "chats = []" in config.read_text().partition("[telegram]")[0]

    rigs["slack"].sim.scopes.remove("files:write")
    rigs["discord"].sim.privileged_intents = False
    rigs["telegram"].sim.privacy_mode, rigs["telegram"].sim.bot_is_admin = True, False
    checked = await doctor(config, rigs, TOKENS | {"SLACK_APP_TOKEN": "xapp-mistyped"})
    lines = checked.stdout.splitlines()
    fixes = [lines[at + 1] for at, line in enumerate(lines) if line.startswith("FAIL")]
    wanted = ["reinstall", "connections:write", "Message Content Intent", "[discord]", "/setprivacy", "an admin"]
    assert [words in fix for words, fix in zip(wanted, fixes, strict=True)] == [True] * len(wanted)
    assert (checked.returncode, "mistyped" in checked.stdout + checked.stderr) == (1, False)


def test_init_refuses_a_name_for_an_id_and_keeps_an_existing_config(tmp_path):
    refused = omoide("init", "--telegram-chat", "@our_team", cwd=tmp_path)
    assert (refused.returncode, "is a number" in refused.stderr, list(tmp_path.iterdir())) == (1, True, [])
    (config := tmp_path / "config.toml").write_text("# Mine.\n")
    refused = omoide("init", "--slack", cwd=tmp_path)
    assert (refused.returncode, "--force" in refused.stderr, config.read_text()) == (1, True, "# Mine.\n")
