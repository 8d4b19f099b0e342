import asyncio
import random
from statistics import fmean

import pytest

from memory.embedding import EmbedderSettings
from memory.embedding.adapters import ModelAdapter
from memory.embedding.embedder import VectorsDown
from memory.understanding import Understanding
from memory.understanding.labels import Act, Bearing, Fit
from training.models import examples


@pytest.mark.parametrize(
    ("method", "cases", "floor"), [("read", examples.messages, 0.89), ("changes", examples.changes, 0.9)]
)
async def test_labels_on_examples_that_were_not_trained_on(understanding, method, cases, floor):
    tests = [*cases(test=True)][::3]
    judged = await getattr(understanding, method)([(each.first, each.second) for each in tests])
    assert fmean(found.label is test.label for test, found in zip(tests, judged, strict=True)) >= floor


async def test_answers_on_examples_that_were_not_trained_on(understanding):
    tests = [*examples.questions(test=True)][::3]
    chances = await understanding.answers([(each.first, each.second) for each in tests])
    assert fmean((chance > 0.5) is (t.label is Fit.ANSWERS) for t, chance in zip(tests, chances, strict=True)) >= 0.76


async def test_spans_are_cut_from_what_was_typed(understanding):
    [command] = await understanding.read(["İ, <@ana> could you note down that The Ferry leaves from Pier ９"])
    assert (command.label, command.words.text) == (Act.REMEMBER, "The Ferry leaves from Pier ９")
    [change] = await understanding.changes([("Ferry fares:\n- adult £12\n- child £5", "the child fare is £6 now")])
    assert (change.label, change.part.text, change.words.text) == (Bearing.NEW, "£5", "£6")


async def test_any_text_gets_chances_and_spans_that_lie_in_it(understanding):
    chance, bits = random.Random(0), [*"a9 \n\0\u200b\ud800İ㍿猫の😀<>@", "<@ana>", "word " * 400]
    pairs = [tuple("".join(chance.choices(bits, k=chance.randrange(8))) for _ in range(2)) for _ in range(60)]
    for (memory, message), judged in zip(pairs, await understanding.changes(pairs), strict=True):
        assert judged.chance(*Bearing) == pytest.approx(1, abs=1e-4)
        for text, marked in (memory, judged.part), (message, judged.words):
            assert text[marked.start : marked.end] == marked.text == marked.text.strip()
            assert 0 <= marked.chance <= 1


async def test_a_judgement_does_not_depend_on_its_batch(understanding):
    pairs = [("The ferry leaves at 9", "when does the boat go?"), ("Ferry", "what does a much longer question get?")]
    assert (await understanding.answers(pairs))[0] == pytest.approx(
        (await understanding.answers(pairs[:1]))[0], abs=0.02
    )


async def test_the_event_loop_runs_while_a_model_does(understanding):
    reading = asyncio.create_task(understanding.read(["see you on Monday"] * 5_000, urgent=False))
    assert await understanding.read(["what can you do?"])
    assert not reading.done()
    await understanding.close()
    assert await reading is None


async def test_without_the_models_there_is_no_judgement_and_the_cause_is_named(tmp_path):
    (tmp_path / "a file").touch()
    understanding = Understanding(EmbedderSettings(cache=tmp_path / "a file"))
    with pytest.raises(VectorsDown, match="a file"):
        await understanding.prepare()
    assert await understanding.read(["hello"]) is None
    assert await understanding.answers([("a", "b")]) is None
    await understanding.close()


async def test_the_configured_embedder_does_not_matter():
    understanding = Understanding(EmbedderSettings(model="elsewhere", url="http://127.0.0.1:9/v1"))
    [judged] = await understanding.read(["what can you do?"])
    assert judged.label is Act.HELP
    await understanding.close()


def test_the_adapters_are_small():
    assert sum(adapter.file.stat().st_size for adapter in ModelAdapter) < 25_000_000


@pytest.mark.parametrize("cases", [examples.messages, examples.changes, examples.questions])
def test_every_example_can_be_read_and_the_tests_are_not_trained_on(cases):
    trained, tests = ({(each.first, each.second) for each in cases(test=test)} for test in (False, True))
    assert len(trained) > 10_000
    assert len(trained & tests) < 0.1 * len(tests)  # Two authors may both think of "undo that".
