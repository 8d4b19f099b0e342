"""What a person is told when the model cannot answer."""

import pytest

from tests.bot.conversation.provider import Calls, Fails

pytestmark = pytest.mark.any_store


async def test_the_quoted_answer_comes_with_the_cause(talk):
    await talk.dm("ana", "remember: my bicycle is a Moulton")
    for answer, cause in [
        (Fails(401), "refused my key"),
        (Fails(402), "out of credit"),
        (Fails(404, "no such model"), "not set up correctly"),
        (Calls("drop_database"), "no usable answer"),
        (Fails(503), "not answering just now"),
    ]:
        talk.model.otherwise = answer
        text = (await talk.dm("ana", "which bicycle do I have?")).text
        assert ("“my bicycle is a Moulton”" in text, cause in text) == (True, True), text


@pytest.mark.parametrize(
    ("request_", "model"),
    [
        ("write me a haiku", "language model"),
        ("écris-moi un poème sur l'automne", "modèle de langage"),
        ("帮我写一首关于秋天的诗", "语言模型"),
        ("秋の俳句を作ってください", "言語モデル"),
    ],
)
async def test_a_request_that_only_a_model_can_meet_gets_the_notice_alone(talk, request_, model):
    talk.model.otherwise = Fails(401)
    response = await talk.dm("ana", request_)
    assert (model in response.text.splitlines()[0], len(response.text.splitlines())) == (True, 2), response.text
    assert response.question is None
