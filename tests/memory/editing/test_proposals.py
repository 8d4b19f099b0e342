"""The rules that check the judge. Its marks are given here in square brackets, right or wrong."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.editing.judging import excerpt
from memory.editing.proposals import propose
from memory.understanding.judgement import Judgement, Marked
from memory.understanding.labels import Bearing


def unmarked(text):
    bare = text.replace("[", "").replace("]", "")
    start, end = (text.index("["), text.index("]") - 1) if "[" in text else (0, 0)
    return bare, Marked(bare[start:end], start, 1.0)


def proposed(change, memory, message, chance=1.0, **options):
    (text, part), (said, words) = unmarked(memory), unmarked(message)
    chances = dict.fromkeys(Bearing, 0.0) | {Bearing.OTHER: 1 - chance, Bearing(change): chance}
    return propose(text, said, Judgement(chances, part, words), **options)


@pytest.mark.parametrize(
    ("memory", "message", "expected"),
    [
        ("standup is at 9:[30]", "standup moved to 10:[15]", "standup is at 10:15"),
        ("the fee is [£40], due Friday", "the fee is [45] now", "the fee is £45, due Friday"),
        ("the launch is on [23] May", "the launch moved to [24] June", "the launch is on 24 June"),
        ("my seat is 12F-[03]", "my seat is 9B-[11] now", "my seat is 9B-11"),
        ("lunch is in the [Attic]", "lunch moved to [the Cellar]", "lunch is in the Cellar"),
        ("Uma owns search, [Vi]k owns ads", "[No]or owns ads now", "Uma owns search, Noor owns ads"),
        ("billing is with <@[U1]>", "billing is with <@[U2]> now", "billing is with <@U2>"),
        ("le bilan est à [10h]", "le bilan passe à [11h].", "le bilan est à 11h"),
        ("定例は毎週[火曜]の10時", "定例は[木曜]に変更", "定例は毎週木曜の10時"),
        ("担当は[森]さん", "担当は[林さん]になりました", "担当は林さん"),
        ("值班是10月[3日]", "值班改到[2日]", "值班是10月2日"),
        ("抽血[7点]半开始", "抽血改到[8点]", "抽血8点开始"),
        ("泳池 7:00-[22:00]", "泳池改到[21:00]", "泳池 7:00-21:00"),
    ],
)
def test_whole_values_are_swapped_and_the_rest_stays_as_typed(memory, message, expected):
    proposal = proposed("new", memory, message)

    assert (proposal.text, proposal.sure) == (expected, True)


@pytest.mark.parametrize(
    ("change", "memory", "message"),
    [
        ("new", "cast call is [6pm]", "crew call is now [5pm]"),
        ("new", "standup is at [9:30]", "design standup moved to [10:00]"),
        ("new", "the wedding balance is due [12 June]", "the wedding deposit is due [19 June]"),
        ("new", "my son's birthday is [3 May]", "my birthday is [4 May]"),
        ("new", "Dana's desk is [12]", "my desk is [14] now"),
        ("new", "I drive a [Fiesta]", "my sister drives a [Yaris] now"),
        ("new", "room 2 seats [8]", "room 3 seats [12] now"),
        ("new", "la collecte de printemps est le [11 avril]", "la collecte de Noël est le [5 décembre]"),
        ("new", "东门店店长是[阿梅]", "西湖店店长现在是[晓芸]"),
        ("new", "母の誕生日は[2月19日]", "父の誕生日は[3月1日]です"),
        ("new", "the retro is at [3pm]", "the retro is not at [4pm]"),
        ("new", "the retro is at [3pm]", "the retro is in [the Attic] now"),
        ("new", "the retro is [on Monday at 3pm]", "the retro is at [4pm] now"),
        ("new", "adults [£12], children £5", "children pay [£6] now"),
        ("new", "[Uma owns search, Vik] owns ads", "[Noor] owns ads"),
        ("new", "the retro is at [3pm]", "no, it's [4pm]"),
        ("add", "the build box is [wren]", "add [finch] to the build box"),
        ("ends", "[Uma owns search, Vik owns ads]", "Vik no longer owns ads"),
        ("ends", "[Uma owns search], Vik owns ads", "Vik no longer owns ads"),
        ("ends", "[the spring fair is on 3 May]", "the autumn fair is cancelled"),
        ("drop", "[parking costs £5]", "drop the parking voucher"),
    ],
)
def test_what_the_words_do_not_bear_out_is_never_sure(change, memory, message):
    assert not proposed(change, memory, message).sure


def test_a_value_alone_is_sure_only_for_the_memory_just_shown():
    assert proposed("new", "the retro is at [3pm]", "no, it's [4pm]", is_recent=True).sure
    assert not proposed("new", "the retro is at [3pm]", "no, lunch is at [4pm]", is_recent=True).sure


def test_the_judges_confidence_decides_between_acting_asking_and_nothing():
    pair = "new", "the retro is at [3pm]", "the retro is at [4pm] now"

    assert [(p := proposed(*pair, chance)) and p.sure for chance in (0.99, 0.6, 0.1)] == [True, False, None]


@pytest.mark.parametrize(
    ("change", "memory", "message", "expected"),
    [
        ("add", "we use Go, C and [Zig]", "we use [Odin] too", "we use Go, C, Zig and Odin"),
        ("add", "Kit:\n- [tent]\n- map", "add [rope] to the kit", "Kit:\n- tent\n- map\n- rope"),
        ("drop", "kit: tent, [stove], map", "take the stove off the kit", "kit: tent, map"),
        ("ends", "Uma owns search, [Vik owns ads]", "Vik no longer owns ads", "Uma owns search"),
        ("ends", "[the fair is on 3 May]", "the fair is off", ""),
    ],
)
def test_one_item_or_fact_comes_or_goes(change, memory, message, expected):
    assert proposed(change, memory, message).text == expected


@pytest.mark.parametrize(
    ("change", "memory", "message"),
    [
        ("new", "the retro is at [3pm]", "the retro is at [3pm] now"),
        ("add", "kit: tent, [map]", "add [tent] to the kit"),
    ],
)
def test_a_change_that_changes_nothing_is_a_restatement(change, memory, message):
    assert proposed(change, memory, message).change is Bearing.SAME


def test_another_number_is_no_restatement():
    assert proposed("same", "we pin Python 3.1", "we pin Python 3.10") is None


def test_of_a_long_list_the_judge_reads_the_lines_that_are_named():
    text = "Shelves:\n" + "\n".join(f"- crate{number}: aisle {number}" for number in range(90))

    assert "- crate61: aisle 61\n" in text[slice(*excerpt(text, "crate61 is in aisle B now"))][:280]


TEXTS = st.lists(
    st.sampled_from(
        [
            *[
                "Uma",
                "is",
                "at",
                "9:30",
                "£5",
                ",",
                "and",
                "三月",
                "は",
                "の",
                "3日",
                ".",
                "\n",
                "<@U1>",
                "-",
                "de",
                "l'",
                "a.b",
            ],
            " ",
        ]
    ),
    max_size=12,
)


@given(TEXTS.map("".join), TEXTS.map("".join), st.sampled_from(Bearing), st.data())
def test_any_marks_are_taken(text, message, change, data):
    def marked(within):
        start, end = sorted(data.draw(st.integers(0, len(within))) for _ in range(2))
        return Marked(within[start:end], start, 1.0)

    chances = {each: float(each is change) for each in Bearing}
    proposal = propose(text, message, Judgement(chances, marked(text), marked(message)))

    assert proposal is None or not proposal.sure or proposal.text or proposal.dropped
