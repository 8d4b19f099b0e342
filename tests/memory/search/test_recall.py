from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.vectors import normalized, pack, unpack
from memory.search.corpus import Corpus, Document, Query, embed_statements, similarity
from memory.search.recall import Pool, about, matching, nearest, relevant

KAYAK = "Our kayak is moored at pier nine"
STAGING = "The staging database is called Osprey"
DENTIST = "My dentist is Dr Imrie"
TEA = "J'adore le thé au jasmin"
PRINTER = "打印机在五楼走廊"
CAT = "猫の名前はあずき"
SISTER = "My sister lives in Tromsø"
SHELF = [KAYAK, STAGING, DENTIST, TEA, PRINTER, CAT, SISTER]


async def documents(embedder, texts):
    return list(map(Document, texts, await embed_statements(embedder, texts)))


@pytest.fixture
def ask(embedder):
    async def ask(rank, text, texts=SHELF, *, vectors=True):
        stored = await documents(embedder, texts) if vectors else [Document(memory, None) for memory in texts]
        query = await Query.of(text, embedder) if vectors else Query(text, None)
        limit = () if rank is about else (6,)
        return [texts[hit.row] for hit in rank(query, [Pool(Corpus(stored))], *limit)]

    return ask


@pytest.mark.parametrize("vectors", [True, False])
@pytest.mark.parametrize(
    ("question", "memory"),
    [
        ("Where is the kayak moored?", KAYAK),
        ("My tooth aches, who can I see?", DENTIST),
        ("Which floor is the printer on?", PRINTER),
        ("印表機……我是說打印機在哪？", PRINTER),
        ("Comment s'appelle mon chat ?", CAT),
        ("Do I have a pet?", CAT),
    ],
)
async def test_a_question_recalls_its_memory_and_no_other(ask, question, memory, vectors):
    assert await ask(relevant, question, vectors=vectors) == [memory]
    assert await ask(relevant, question, [memory], vectors=vectors) == [memory]


async def test_vectors_find_what_shares_no_word(ask):
    texts = ["The volcano erupted in 1783", *SHELF]
    assert await ask(relevant, "火山是哪一年喷发的？", texts) == texts[:1]
    assert await ask(relevant, "火山是哪一年喷发的？", texts, vectors=False) == []


@pytest.mark.parametrize("vectors", [True, False])
@pytest.mark.parametrize(
    "message", ["hi!", "ありがとう", "", "Why do leaves turn brown?", "Where does my brother live?", "我的狗叫什么？"]
)
async def test_nothing_is_recalled_where_nothing_bears(ask, message, vectors):
    assert await ask(relevant, message, vectors=vectors) == []


async def test_equally_good_answers_are_all_recalled(ask):
    boats = [f"My canoe is called {name}" for name in ("Wren", "Thistledown", "Old Peg")]
    found = await ask(relevant, "What are the canoes of <@a>, <@b> and <@c> called?", SHELF + boats)
    assert set(found) == set(boats)


async def test_a_question_about_two_subjects_recalls_both(ask):
    pets = ["My dog is called Bramble", "My cat is called Sooty"]
    assert set(await ask(relevant, "What are my cat and my dog called?", [KAYAK, *pets])) == set(pets)


async def test_another_value_answers_a_question(ask):
    texts = ["The bins are emptied on Tuesday", *SHELF]
    assert await ask(relevant, "Are the bins emptied on Monday?", texts) == texts[:1]


async def test_a_mention_picks_among_memories_that_hold_one(ask):
    texts = ["<@ana> repairs the looms", "<@ben> repairs the kilns"]
    assert (await ask(relevant, "What does <@ben> repair?", texts))[0] == texts[1]


async def test_the_last_sentence_of_a_long_memory_is_found(ask):
    long = "Minutes are typed up after each session. " * 40 + "The volcano erupted in 1783."
    assert await ask(relevant, "火山是哪一年喷发的？", [long, *SHELF]) == [long]


async def test_one_memory_is_found_among_a_thousand(embedder):
    crates = await documents(embedder, [f"Crate {number} is stored in aisle {number % 7}" for number in range(37)])
    pools = [Pool(Corpus(crates * 27)), Pool(Corpus([])), Pool(Corpus(await documents(embedder, SHELF)))]
    hits = relevant(await Query.of("Where is our kayak?", embedder), pools, 6)
    assert [(hit.pool, hit.row) for hit in hits] == [(2, 0)]


async def test_a_bare_name_recalls_what_holds_it(ask):
    texts = [
        f"The {part} of {name} is overdue" for part in ("audit", "lease") for name in ("Vorlix", "Tumbra", "Quell")
    ]
    assert set(await ask(relevant, "Tell me about Tumbra", texts + SHELF)) == {texts[1], texts[4]}


async def test_a_memory_without_a_vector_is_found_beside_those_with(embedder):
    corpus = Corpus([*await documents(embedder, SHELF[1:]), Document(KAYAK, None)])
    hits = relevant(await Query.of("Where is the kayak moored?", embedder), [Pool(corpus)], 6)
    assert [hit.row for hit in hits] == [len(SHELF) - 1]


@pytest.mark.parametrize(
    ("target", "meant"),
    [
        ("Osprey", [STAGING]),
        ("our KAYAK is moored at pier nine.", [KAYAK]),
        ("the printer is in the fifth floor corridor", [PRINTER]),
        ("my cat's name", [CAT]),
        ("the production database", []),
        ("the staging database is called Merlin", []),
        ("where I live", []),
        ("my dog's name", []),
        ("the gas bill", []),
        ("", []),
    ],
)
async def test_a_target_means_one_memory_or_none(ask, target, meant):
    assert await ask(matching, target) == meant
    for memory in SHELF:
        assert await ask(matching, target, [memory]) == ([memory] if memory in meant else [])


async def test_a_target_that_fits_several_offers_them_all(ask):
    texts = ["Osprey is restarted nightly", *SHELF]
    assert set(await ask(matching, "osprey", texts)) == {texts[0], STAGING}


async def test_a_whole_memory_outranks_one_that_contains_it(ask):
    assert await ask(matching, KAYAK, [f"{KAYAK} in winter", KAYAK]) == [KAYAK]


async def test_a_subject_lists_everything_on_it(ask):
    releases = [f"Release {number} was signed by the harbour team" for number in range(20)] + ["周五不发版"]
    assert set(await ask(about, "releases", SHELF + releases)) == set(releases)


@pytest.mark.parametrize("vectors", [True, False])
async def test_a_new_statement_is_nearest_to_the_one_it_would_replace(embedder, vectors):
    *old, new = await documents(embedder, [*SHELF, "The staging database is called Merlin"])
    hits = nearest(new if vectors else Document(new.text, None), [Pool(Corpus(old))], 3)
    assert SHELF[hits[0].row] == STAGING


async def test_similarity_needs_both_vectors(embedder):
    kayak, canoe, dentist = await documents(embedder, [KAYAK, "Our canoe is tied up at pier nine", DENTIST])
    assert similarity(kayak, kayak) == pytest.approx(1)
    assert similarity(kayak, canoe) > similarity(kayak, dentist) + 0.3
    assert similarity(kayak, Document(KAYAK, None)) is None


async def test_a_query_has_no_vector_while_the_embedder_is_down(tmp_path):
    broken = make_embedder(EmbedderSettings(model=str(tmp_path / "absent"), cache=tmp_path))
    query = await Query.of("<@ana>'s kayak", broken)
    assert (query.vector, query.tokens) == (None, ["kayak"])


@pytest.mark.parametrize("stored", [b"", b"\x01", b"\x00\x00abc", b"\x00\x04abc", b"\x00\x02ab"])
async def test_a_damaged_or_foreign_vector_leaves_the_keywords(embedder, stored):
    hits = relevant(
        await Query.of("Where is the kayak moored?", embedder), [Pool(Corpus([Document(KAYAK, stored)]))], 6
    )
    assert len(hits) == 1


def test_a_packed_vector_keeps_its_direction():
    vector = normalized(np.random.default_rng(0).normal(size=384))
    assert len(pack(vector)) == 384
    assert unpack(pack(vector)) @ vector > 0.9999


WORDS = st.sampled_from(["cat", "dog", "vet", "kayak", "the", "<@a>", "打印机", "パン", "7", "\ud800", "\x00", "?"])
TEXTS = st.lists(WORDS | st.text(max_size=3), max_size=4).map(" ".join)


def synthetic(text):
    return normalized(np.random.default_rng(list(map(ord, text))).normal(size=8))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS, st.lists(st.tuples(TEXTS, st.booleans(), st.booleans()), max_size=30))
def test_rows_that_are_not_allowed_influence_nothing(text, rows):
    stored = [Document(memory, b"\x00\x08" + pack(synthetic(memory)) if vector else None) for memory, vector, _ in rows]
    allowed = np.array([row[2] for row in rows], bool)
    visible = np.flatnonzero(allowed).tolist()
    masked, alone = [Pool(Corpus(stored), allowed)], [Pool(Corpus([stored[row] for row in visible]))]
    query = Query(text, synthetic(text))
    for rank in (
        lambda pools: relevant(query, pools, 30),
        lambda pools: matching(query, pools, 30),
        lambda pools: about(query, pools),
        lambda pools: nearest(Document(text, None), pools, 30),
    ):
        expected = {visible[hit.row]: hit.score for hit in rank(alone)}
        assert {hit.row: hit.score for hit in rank(masked)} == pytest.approx(expected, abs=1e-4)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(TEXTS, st.lists(st.tuples(TEXTS, st.integers(0, 3)), max_size=20))
def test_a_corpus_that_grew_ranks_as_one_made_at_once(text, rows):
    def document(text, passages):
        return Document(text, b"\x00\x08" + b"".join(pack(synthetic(f"{text}{n}")) for n in range(passages)))

    stored, asked = [document(*row) for row in rows], document(text, 1)
    grown = reduce(Corpus.plus, stored, Corpus([]))
    assert nearest(asked, [Pool(grown)], 20) == nearest(asked, [Pool(Corpus(stored))], 20)
