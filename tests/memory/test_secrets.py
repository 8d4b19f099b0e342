import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.secrets import MASK, holds_secret, mask

# Each secret is between ⟦ and ⟧.
PROSE = """
the wifi password is ⟦tulipwagon31⟧
My password is ⟦sunflower⟧, is that bad?
The password for the db01 replica is ⟦Tr0ub4dor&3⟧.
I changed the admin password to ⟦mossy-gate-9⟧ yesterday
I reset the password, it's now ⟦gravel77⟧
password: ⟦opensesame⟧
pw ⟦lantern88⟧
⟦lantern88⟧ is the guest password
use ⟦lantern88⟧ as the password for staging
the password is "⟦two red boats⟧"
my passphrase is ⟦violet anchor mango drum⟧
the username and password are ⟦admin / kettle42⟧
my PIN is ⟦4821⟧
⟦482913⟧ is your verification code
the 2FA code is ⟦482 913⟧
recovery codes: ⟦ab12-cd34, ef56-gh78⟧
the invite code is ⟦QWXZPL⟧
the door code is ⟦1397#⟧
CVV ⟦737⟧
our API key is ⟦made-up-0000-key⟧
{"dbPassword": "⟦walnut⟧", "port": 5432}
数据库密码是⟦shuiguo77⟧，别外传
資料庫密碼：⟦ｓｈｕｉ７７⟧
我把密码改成⟦qingcai_8⟧了
密码改了，现在是⟦qingcai88⟧
⟦qingcai88⟧是后台的密码
wifi password 是 ⟦qingcai88⟧
驗證碼⟦552019⟧
门锁密码是⟦六八二四九一⟧
密码是“⟦芝麻开门⟧”
共有PCのパスワードは⟦yamaneko5⟧だと覚えておいて
パスワードは⟦yamaneko⟧です
パスワードを⟦yamaneko5⟧に変更しました
暗証番号は⟦４８２１⟧です
パスワードは「⟦やまねこ⟧」って覚えて
⟦yamaneko5⟧が新しいパスワードです
APIキーは ⟦nise-0000-kagi⟧ です
le mot de passe du NAS est ⟦brioche42⟧
mon mdp c'est ⟦chocolatine⟧
Mot de passe : « ⟦trois chats gris⟧ »
j'ai changé le mot de passe en ⟦brioche42⟧
⟦brioche42⟧ est le mot de passe du wifi
le digicode est le ⟦45A12⟧
la clé d’API est ⟦fausse-cle-0000⟧
""".strip().splitlines()

FILLER = "a1B2" * 9
FORMATS = [
    "try ⟦gh" + f"p_{FILLER}⟧ for now",
    "⟦AK" + "IA" + "Q7" * 8 + "⟧",
    "⟦xo" + f"xb-1234-5678-{FILLER}⟧",
    "用这个⟦s" + f"k-ant-{FILLER}⟧试试",
    "⟦ey" + f"J{FILLER}.ey" + f"J{FILLER}.{FILLER}⟧",
    "⟦123456789:" + FILLER[:35] + "⟧",
    "here:\n⟦-----BEGIN RSA PRIV" + f"ATE KEY-----\n{FILLER}\n-----END RSA PRIV" + "ATE KEY-----⟧\nthanks",
    "postgres://app:⟦p@ss⟧@db.example/app",
    "export DB_PASSWORD=⟦walnut⟧ && make",
    "https://example.org/hook?token=⟦abc123⟧&page=2",
    f"curl -H 'Authorization: Bearer ⟦{FILLER}⟧'",
    "kubeadm join cp.example:6443 --token ⟦abcdef." + "0123456789abcdef⟧",
    "docker swarm join --token ⟦SWM" + f"TKN-1-{FILLER}⟧ manager.example:2377",
    "mysql -u root -p⟦walnut⟧ shop",
    "pay with ⟦5555 5555 " + "5555 4444⟧ please",
    "用⟦４２４２" + "４２４２" * 3 + "⟧付款",
    "my card number is ⟦1234 5678 9012 3456⟧",
]

TALK = """
Change your password twice a year
the password is in 1Password
the password is stored in vault01
Our password manager is Keeper2
the password is wrong
the password is case-sensitive
passwords are hashed with argon2id
The password is at least 14 characters
the password is 16 characters long
send the password to bob1984
the password expired and the host is db01prod
the API key is issued by the admin
the API key is in STRIPE_API_KEY
the token limit is 128000
the token is valid for 3600 seconds
export API_TOKEN=$API_TOKEN
pass it with --token <TOKEN>
pin numpy to 1.26.4
the error code is 50012
fixed in 3f2a9c1e7b4d8a6f0c5e2d1b9a8f7e6d5c4b3a21
call me on +33 6 12 34 56 78
order number 4242424242424242 has shipped
the secret is patience
The bearer of bad news
密码每90天换一次
密码是管理员统一发的
密码在1Password里
验证码是6位数字
密碼長度是16
パスワードは12文字以上にする
パスワードは1Passwordに保存する
トークンの有効期限は3600秒
le mot de passe est obligatoire
le mot de passe est dans Bitwarden
le mot de passe est changé tous les 90 jours
le code postal est 75011
""".strip().splitlines()


@pytest.mark.parametrize("case", PROSE + FORMATS)
def test_only_the_value_is_masked(case):
    text = re.sub("[⟦⟧]", "", case)
    masked = mask(text)
    assert masked == re.sub("(?s)⟦.*?⟧", MASK, case)
    assert holds_secret(text)
    assert holds_secret(masked)


@pytest.mark.parametrize("text", TALK)
def test_talk_that_holds_no_secret_stays_whole(text):
    assert mask(text) == text
    assert not holds_secret(text)


PIECES = sorted(
    {piece for case in PROSE + FORMATS + TALK for piece in re.split("[⟦⟧]|(?<= )", case)} | {MASK, "İ", "\0"}
)
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS)
def test_masking_settles_at_once_and_only_takes_text_away(text):
    masked = mask(text)
    assert mask(masked) == masked
    assert re.fullmatch(".+".join(map(re.escape, masked.split(MASK))), text, re.DOTALL)
    assert holds_secret(text) == (MASK in masked)
