import pytest

from bot.cli.model_checks import check_personas
from bot.config import ConfigError, Settings, load
from tests.bot.conversation.helpers import prompt_of
from tests.bot.conversation.provider import open_talk
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

SAILOR = 'name = "Marin"\ncharacter = "Salty."\nspeech = "Gruff."\nbackground = "Forty years at sea."\n'
PICTURES = """
[[pictures]]
file = "boat.png"
caption = "My sailing boat in the harbour"
[[pictures]]
file = "cat.jpg"
caption = "The cat, asleep"
"""


def write(tmp_path, text, name="sailor"):
    folder = tmp_path / "personas"
    folder.mkdir()
    (folder / f"{name}.toml").write_text(text)
    for file in ("boat.png", "cat.jpg", "log.txt"):
        (folder / file).write_text(f"the content of {file}")
    return {"personas": folder}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SAILOR.replace("speech", "speach"), "speach: no such key (did you mean speech?)"),
        (SAILOR.replace('"Salty."', '" "'), "character: "),
        (SAILOR + 'knows_date = "sometimes"', "knows_date: should be"),
        (SAILOR + 'document = "lost.txt"', "document: there is no file"),
        (SAILOR + PICTURES.replace("cat.jpg", "log.txt"), "pictures[2].file: should end in"),
        (SAILOR + PICTURES.replace("caption", "title", 1), "pictures[1].title: no such key"),
        ("name = ", "line 1: give the key a value"),
    ],
)
async def test_a_mistake_is_refused_at_start_by_file_and_key(tmp_path, embedder, text, fault):
    conversation = write(tmp_path, text)
    with pytest.raises(ConfigError) as refused:
        async with open_chat(tmp_path / "data", embedder, conversation=conversation):
            pass
    assert f"sailor.toml: {fault}" in str(refused.value)
    [finding] = check_personas(Settings(conversation=conversation))
    assert (finding.ok, finding.detail) == (False, str(refused.value))


def test_the_folder_is_found_beside_the_config(tmp_path):
    write(tmp_path, SAILOR)
    (tmp_path / "config.toml").write_text('[conversation]\npersonas = "personas"\n')
    assert check_personas(load(tmp_path / "config.toml"))[0].detail == "assistant, companion, sailor"


async def test_switching_changes_who_speaks_in_the_dm_alone(tmp_path, embedder):
    conversation = write(tmp_path, SAILOR + 'document = "log.txt"\nknows_date = true')
    async with open_talk(tmp_path, embedder, conversation=conversation) as talk:
        await talk.dm("ana", "/memory set timezone Asia/Tokyo")
        assert (await talk.dm("ana", "/memory persona MARIN")).outcome == "done"
        prompt = prompt_of(await talk.dm("ana", "hello"))
        assert all(part in prompt for part in ("You are Marin", "content of log.txt", "Monday 2027-02-01 18:00"))
        assert "2027" not in talk.model.seen[-1].system
        assert "You are Omoide" in prompt_of(await talk.mention("ana", "eng", "hello"))


async def test_the_command_lists_and_refuses(chat):
    assert "assistant or companion" in (await chat.dm("ana", "/memory persona")).text
    unknown = await chat.dm("ana", "/memory persona pirate")
    assert (unknown.reason, "assistant or companion" in unknown.text) == ("bad_value", True)
    assert (await chat.mention("ana", "eng", "/memory persona companion")).reason == "dm_only"


async def test_a_picture_is_sent_when_asked_for_with_no_model(tmp_path, embedder):
    conversation = write(tmp_path, SAILOR + PICTURES, "assistant")
    async with open_chat(tmp_path / "data", embedder, conversation=conversation) as chat:
        for text, files in [
            ("Can you send me a photo of your boat?", ["boat.png"]),
            ("Envoie-moi une photo de ton chat", ["cat.jpg"]),
            ("猫の写真を見せて", ["cat.jpg"]),
            ("給我看看帆船的照片", ["boat.png"]),
            ("Show me a picture of the tax forms", []),
            ("How is your boat?", []),
        ]:
            assert [file.name for file in (await chat.dm("ana", text)).files] == files, text
        assert len({(await chat.dm("ana", "send me a picture")).files for _ in range(2)}) == 2


async def test_a_model_is_told_of_the_picture_that_goes_with_its_reply(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, conversation=write(tmp_path, SAILOR + PICTURES, "assistant")) as talk:
        response = await talk.dm("ana", "send me a photo of your boat")
        assert "attached to your reply: My sailing boat" in talk.model.seen[-1].text
        assert (response.text, response.files[0].media_type) == ("Mm.", "image/png")
