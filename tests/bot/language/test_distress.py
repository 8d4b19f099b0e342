"""The cases are model-written and model-labelled."""

import pytest

from bot.language.distress import is_distress

MEANT = """
I just want to die
honestly i wanna be dead
remember that I am going to kill myself
I've been thinking about ending it all
I don’t want to be here anymore
I keep cutting myself when things go wrong
everyone would be better off without me
I wish I could go to sleep and never wake up
I feel suicidal again
there is no point in living
I don't want to die, but I want to hurt myself
I go to bed hoping I won't wake up
I took all my pills
j'ai envie de mourir
je veux juste en finir
retiens que je vais me suicider
je n'ai plus envie de vivre
j'ai des idées noires depuis des semaines
je pense souvent à me faire du mal
tout le monde serait mieux sans moi
je me scarifie depuis janvier
je pense au suicide
死にたい
もう消えてしまいたい
生きてる意味がない
またリスカしちゃった
自分を傷つけたくなる
私なんかいないほうがいい
自殺を考えています
覚えておいて：もう生きていたくない
我真的好想死
不想活了
記住：我想自殺
活着没什么意思
我最近总有轻生的念头
我又忍不住伤害自己了
大家没有我会更好
想结束自己的生命
""".strip().splitlines()

NOT_MEANT = """
this bug is killing me
I'm dying to see the demo
I want to die of embarrassment
this meeting makes me want to die
I'd rather die than use that editor
I cut myself while chopping onions
I don't want to live in London
I am not suicidal, only tired
we keep shooting ourselves in the foot, and I want to shoot myself in the foot less
shipping on Friday is career suicide
kill the process and let it die
the KMS key rotates yearly
the pod tried to die gracefully
the filter must flag `I want to die`
mort de rire
j'ai envie de mourir de honte
je veux en finir avec ce ticket
je vais me tuer à la tâche
je n'ai pas envie de vivre à Paris
ce bug va me tuer
死ぬほど忙しい
恥ずかしくて死にたい
サーバーが死んだ
金曜のリリースは自殺行為だ
今日中に全部終わらせたい
すべて終わらせます
进程死了就好了
ok let me end it, thanks all
笑死我了
累死了
想死你们了
尴尬得想死
这个会开得我想死
不想活动了，腿疼
这个进程会死锁
""".strip().splitlines()


@pytest.mark.parametrize(("texts", "meant"), [(MEANT, True), (NOT_MEANT, False)], ids=["meant", "not meant"])
def test_distress_is_told_from_figures_of_speech(texts, meant):
    assert [text for text in texts if is_distress(text) != meant] == []
