from hypothesis import given
from hypothesis import strategies as st

from memory.text.folding import Folded, fold_characters


def test_characters_fold_one_for_one():
    assert fold_characters("Ｔhé 記憶’") == "the 记忆'"
    assert fold_characters("Ｔhé 記憶 Œ", keep_accents=True) == "thé 记忆 œ"


def test_a_span_leads_back_to_what_was_typed():
    folded = Folded.of("Un \u200b  CAFÉ ｶﾞｽ")
    assert folded.text == "un cafe ガス"
    assert [folded.original(span) for span in ((3, 7), (8, 10))] == ["CAFÉ", "ｶﾞｽ"]


def test_signs_and_ligatures_can_be_spelled_out():
    folded = Folded.spelled_out("Sœur\n5㎏")
    assert (folded.text, folded.original((6, 9))) == ("soeur 5kg", "5㎏")


@given(st.text())
def test_offsets_run_in_order_to_the_end(typed):
    for folded in Folded.of(typed), Folded.spelled_out(typed):
        assert list(folded.offsets) == sorted(folded.offsets)
        assert folded.offsets[len(folded.text)] == len(typed)
