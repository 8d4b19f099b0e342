import re
import time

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
the pass\u200bword is ⟦lan\u200btern88⟧
login: admin / ⟦kettle42⟧
creds: admin/⟦kettle42⟧
后台密码⟦admin⟧
パスワード ⟦sakura⟧
⟦lantern88⟧ is the guest password
use ⟦lantern88⟧ as the password for staging
the password is "⟦two red boats⟧"
my passphrase is ⟦violet anchor mango drum⟧
the username and password are admin / ⟦kettle42⟧
my PIN is ⟦4821⟧
⟦482913⟧ is your verification code
the 2FA code is ⟦482 913⟧
recovery codes: ⟦ab12-cd34, ef56-gh78⟧
the invite code is ⟦QWXZPL⟧
the alarm code is ⟦1397#⟧
CVV ⟦737⟧
payment failed, the sms code is ⟦482913⟧
payment failed, enter the code ⟦482913⟧
the first one failed, the code is ⟦482913⟧
sorry, my error, the code is ⟦482913⟧
our API key is ⟦made-up-0000-key⟧
{"dbPassword": "⟦walnut⟧", "port": 5432}
数据库密码是⟦shuiguo77⟧，别外传
資料庫密碼：⟦ｓｈｕｉ７７⟧
我把密码改成⟦qingcai_8⟧了
密码改了，现在是⟦qingcai88⟧
⟦qingcai88⟧是后台的密码
wifi password 是 ⟦qingcai88⟧
驗證碼⟦552019⟧
手机密码是⟦六八二四九一⟧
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
la clé d’API est ⟦fausse-cle-0000⟧
the join command is /join ⟦8f3k-22aa⟧
密码就是⟦芝麻开门⟧
the wifi password's ⟦bluefrog9⟧
wifi pass is ⟦bluefrog9⟧
the password to the shared drive is ⟦Summer2024!⟧
remember that the password is ⟦swordfish⟧
remember the router password is ⟦correct horse battery staple⟧
the password is ⟦password⟧
the password is ⟦password123⟧
the password is ⟦admin⟧
the password is ⟦Elephant⟧
the password is ⟦butterfly⟧
the password is ⟦123456⟧ for everyone
password for jenkins - ⟦j3nk1ns⟧
my gmail password (work): ⟦abcD1234⟧
The password for bob@example.com is ⟦abcD1234⟧
login is admin, password is ⟦abcD1234⟧
log in with admin:⟦abcD1234⟧
the password is `⟦abc def⟧`
the old password was ⟦abcD1234⟧ and the new one is ⟦xyzD9876⟧
I changed the password from ⟦abcD1234⟧ to ⟦xyzD9876⟧
the password is ⟦$uper$ecret1⟧
the password is ⟦it's4me⟧
the password is ⟦1q2w⟧
the password is ⟦123⟧
my GitHub token is ⟦madeup-wobble-fern⟧
the Datadog key is ⟦fake0000madeup1111⟧
client secret: ⟦Zx81kkPq02⟧
the code I just got by text is ⟦482913⟧
my SMS code is ⟦4829⟧
the code is ⟦482913⟧
the Zoom passcode is ⟦882211⟧
the safe's combination is ⟦12-34-56⟧
the pairing code is ⟦ABCD-EFGH⟧
the backup codes are ⟦1234 5678, 2345 6789⟧
my security answer is ⟦Rex1990⟧
the secret word is ⟦pineapple⟧
wifi密码⟦88888888⟧
密码⟦abc123456⟧记一下
账号是root，密码是⟦toor⟧
服务器的密码已经改为⟦Abc@2024⟧
密码设置为⟦Abc@2024⟧
密码为：⟦Abc@2024⟧
密码是⟦小猫咪123⟧
我的银行卡号是⟦6222 0212 3456 7890 123⟧
支付密码是 ⟦135790⟧
API key 是 ⟦fake-key-0000⟧
接口的token是⟦abcd1234efgh⟧
我的key是⟦abcd1234efgh5678⟧
入群口令是⟦abc888⟧
驗證碼為 ⟦883 921⟧
Wi-Fiのパスは⟦sakura2024⟧です
パスワード：⟦sakura2024⟧
PWは⟦sakura2024⟧
パスワードは、⟦sakura2024⟧だよ
パスワードは⟦さくらんぼ⟧です
パスワードは⟦sakura⟧と覚えて
⟦sakura2024⟧をパスワードとして覚えておいて
パスワードを⟦sakura2024⟧にした
認証コードは⟦123 456⟧です
カードの暗証番号は⟦1234⟧番
合言葉は⟦ひらけごま⟧って覚えておいて
le mot de passe wifi c’est ⟦soleil⟧
le mot de passe de l'imprimante est ⟦soleil12⟧
le mot de passe pour l'admin c'est '⟦soleil12⟧'
le mdp : ⟦Été2024!⟧
le code de ma carte est ⟦1234⟧
le code PIN de la tablette est le ⟦0000⟧
mon code à usage unique est ⟦123456⟧
le mot de passe a été changé en ⟦soleil12⟧
la clé secrète Stripe est ⟦fausse_cle_000⟧
le mot de passe est ⟦bonjour⟧
username and password: deploy, ⟦Rk47!wq2Zn⟧
user/pass for grafana: viewer01 / ⟦sunflower⟧
the staging credentials are ops@example.org / ⟦kettle42⟧
sign in as root with ⟦Rk47wq2Zn⟧
user: dana, password: ⟦kettle42⟧
用户名和密码分别是ops和⟦Rk47wq2Zn⟧
测试账号密码：test01/⟦qingcai88⟧
账号密码是⟦qingcai88⟧，别外传
IDとパスワードは guest と ⟦yamaneko5⟧ です
identifiant et mot de passe : compta / ⟦brioche42⟧
the token remains ⟦f00d4242cafe9191⟧
le mot de passe reste ⟦brioche42⟧
パスワードは引き続き⟦yamaneko5⟧です
the wifi password hasn't changed, still ⟦tulipwagon31⟧
I rotated the password this morning. Everyone should switch over: ⟦Rk47wq2Zn⟧
the verification code that came through just now says ⟦482913⟧
try ⟦Rk47!wq2Zn⟧
the payslip opens with ⟦Walnut#0417⟧
le pass du routeur ⟦brioche420⟧
圧縮ファイルは ⟦Yamaneko55⟧ で解凍できます
⟦qingcai88⟧ 这是跳板机的密码
⟦482913⟧ ←確認コード
ldapwhoami -D cn=ops -w ⟦walnut⟧
管理画面は admin / ⟦Yamaneko55⟧ で入れます
code reçu : ⟦482913⟧
just use ⟦tiger8842⟧ when it asks for a password
Temp password for the new hire (she starts Monday, make sure she changes it): ⟦Blue-Heron-47⟧
enter ⟦GreenTeaCup9⟧ in the password field
⟦Maple#2291⟧ <- db password
wifi: OfficeGuest / ⟦tiger8842⟧
kim@example.org ⟦Qwer1234⟧
sudo needs ⟦Tiger8842⟧ on that box
the PDF is protected with ⟦Qwer1234⟧
the default password is ⟦raspberry⟧ on those boards
it's ⟦Maple@2291⟧ now
use ⟦464931⟧ to verify your account
Your Acme code is ⟦5475⟧. Never share it.
the three digits on the back are ⟦510⟧
服务器 10.0.3.8 root ⟦tiger8842⟧
密码不对？应该是⟦Blue-Heron-47⟧才对
短信来了，⟦169831⟧，快填
验证码发你了 ⟦5149⟧
地图的key给你 ⟦0a1b2c3d4e5f0a1b2c3d⟧
パスワードは前と同じ ⟦Qwer1234⟧ のままです
⟦Lyon_2025!⟧ でログインしてください
確認コード来ました！⟦338503⟧
tape ⟦Qwer1234⟧ quand il te demande le mot de passe
mot de passe oublié ? c'est ⟦tiger8842⟧
le mot de passe, c'est ⟦framboise⟧
password ⟦sparkling42⟧
the password was ⟦greenottermuffin⟧ all along
tu as le mdp ? oui ⟦guichet4Nantes⟧
アプリパスワードをお送りします。⟦qzkd mwpx hvnt rlsb⟧
恢复码只剩 ⟦8812 4407⟧ 了
le code du téléphone c'est ⟦1046⟧
跳板机 chenli/⟦Cl_gate0311⟧
here's a recovery code for you ⟦7KQ2-9XMD⟧
ok it came through, code is ⟦774120⟧
画面に出たコード ⟦774 120⟧
パスワード違いました、正しくは⟦Kaede_2207⟧でした
ユーザーはguest、パスは⟦mihon-0402⟧です
帳　號：amy 密　碼：⟦amy7701⟧
密码：⟦admin⟧（默认）
密码是⟦恭喜发财⟧
电脑密码名字拼音加年份 ⟦1990liuwei⟧
open it with ⟦martin1984⟧
j'ai repassé le mdp à ⟦Comte.39⟧ pour l'instant
la clé pré-partagée est ⟦vpn-Yama-4410⟧
パスフレーズは ⟦neko to inu no uta⟧ です
the MerchantKey is ⟦Qp48xLmTvbRwYzKd⟧
password=⟦$ecret99⟧
password: ⟦tiger(2024)x⟧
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
    f"the key is ⟦{FILLER}⟧",
    f"the token is ⟦{FILLER * 20}⟧ ok",
    "AWS_SECRET_ACCESS_KEY=⟦made/up+1⟧",
    "mysql -u root -p⟦walnut⟧ shop",
    "pay with ⟦5555 5555 " + "5555 4444⟧ please",
    "用⟦４２４２" + "４２４２" * 3 + "⟧付款",
    "settle invoice ⟦5555 5555 " + "5555 4444⟧",
    "order 2027 ⟦5555 5555 " + "5555 4444⟧",
    "⟦da" + "pi" + "0a1b" * 8 + "⟧",
    "⟦lin" + f"_api_{FILLER}a1B2⟧",
    f"a vendor of tomorrow: ⟦zq_{FILLER}⟧",
    "⟦zq-v2-" + "0a1b" * 8 + "⟧",
    f"⟦zq.{FILLER[:24]}⟧",
    "⟦ZQAK-" + "Q7XW" * 6 + "⟧",
    "⟦zq-key-" + "0a1b" * 4 + "⟧",
    "⟦omoide-" + "0a1b" * 12 + "⟧",
    "git clone https://⟦" + "0a1b" * 10 + "⟧@git.example/app",
    "sqlcmd -S db -U sa -P '⟦walnut⟧'",
    "echo ⟦walnut⟧ | sudo -S reboot",
    'get(url, auth=("svc", "⟦walnut⟧"))',
    "passwords:\nalice - ⟦Qwer1234⟧\nbob - ⟦GreenTeaCup9⟧",
    "Here is the password for the NAS\n⟦tulipwagon31⟧",
    "数据库密码如下：\n⟦shuiguo77⟧",
    "api key\n```\n⟦f00d4242cafe9191⟧\n```",
    '{"smtp": {"user": "mailer", "pass": "⟦walnut⟧"}}',
    "<user>mailer</user><Password>⟦walnut⟧</Password>",
    '<add key="ApiKey" value="⟦f00d4242⟧"/>',
    "- name: DB_PASSWORD\n  value: ⟦walnut⟧",
    "db:\n  admin_pass: ⟦walnut⟧\n  port: 5432",
    "PGPASSWORD=⟦walnut⟧ psql",
    "Server=db;User Id=sa;Pwd=⟦wal!nut⟧;Encrypt=true",
    "app:⟦walnut⟧@tcp(db:3306)/shop",
    "CREATE USER app IDENTIFIED BY '⟦walnut⟧';",
    "| host | user | password |\n|---|---|---|\n| db01 | admin01 | ⟦walnut⟧ |\n| db02 | root | ⟦kettle42⟧ |",
    "name,password,role\nalice,⟦kettle42⟧,owner\nbob,⟦walnut⟧,viewer",
    "系统\t账号\t密码\n后台\tadmin\t⟦shuiguo77⟧",
    "service   mot de passe\nNAS       ⟦brioche⟧",
    "| user | dana |\n| password | ⟦walnut⟧ |",
    "my card number is ⟦1234 5678 9012 3456⟧",
]

TALK = """
payment failed, code is 500123
the upload timed out again, the code is 408112
le virement a été refusé, le code est 510204
決済に失敗、コードは500123
扣款失败，返回的码是500123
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
order number 4242424242424243 has shipped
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
the password is the same as before
the password is Bob's responsibility
the password is changing tomorrow
the password is with Alice
password is managed centrally
the password reset link is https://example.com/reset2
the wifi password is on the whiteboard in room B204
the password owner is Alice
the person who knows the password is Alice
the best place for passwords is Keeper
Passwords are secrets
my password is terrible
password rotation is quarterly
the minimum for passwords is 12
the key is consistency
the key is PROJ-1234
the cache key is user_id_v2
the API key lives in prod-secrets-2
the API key is read-only
the token is short-lived
the design token is color-primary-500
the secret is named db-creds-v2
SSH keys are ed25519
API keys are environment-specific
max_tokens=4096
the max tokens is 200000
num_token=5
the access code is sent by SMS
2FA is mandatory since 2024
2FA is REQUIRED
the PIN is 6 digits
pin 3.11.4 in the lockfile
the status code is 404
the code is in src/app2
the code is 404
the zip code is 94107
the credit card limit is 5000
the pwd is /home/app
pass=1 fail=0
my WeChat is abc12345
密码是不能发在群里的
密码是必填的
密码是小王负责
密码是机密
密码用bcrypt加密
密码找Alice要
密码忘了就找IT，分机是8001
管理密码的人是Alice
token用量是2000000
验证码有效期是300秒
验证码服务用的是twilio2
パスワードは秘密です
パスワードはひみつです
パスワードはいらないです
パスワードはランダムです
パスワードはSlackに貼らない
パスワードはNotionにある
パスワードはAliceが管理する
パスは/usr/local/bin2です
トークンは2025年に廃止
le mot de passe est le même partout
le mot de passe est confidentiel
le mot de passe est affiché salle B204
le responsable des mots de passe est Marc
le code est sur GitHub
The color token is blue-500
the token is surface-raised-200
the door code is 1397#
the code for the back door is 482913
门禁密码是8842
玄関の暗証番号は1234です
le digicode est le 45A12
le code de la porte est 482913
we rotated the token in commit 3f2a9c1e7b4d8a6f0c5e2d1b9a8f7e6d5c4b3a21
the request id is Zk3Lq9Xw2Rt7Vb1Nm5Hc8Jd4Fg6Ps0Ya
the AWS account is prod / eu-west-1
the username and password are in the vault
my login is dana1984
le code d'erreur est 730021
the credentials are in vault/prod/db01
密码重置的工单是 OPS-1234
<input type="password" name="pass1">
mysql://USER:PASSWORD@HOST:3306/NAME
my loyalty card number is 1234 5678 9012 3456
パスワード：後日連絡
the tests pass on python311
the report opens with Excel
get a token: https://example.org/settings/new
CACHE_KEY=user-profile
PASSWORD_MIN_LENGTH=12
{"password": "required", "next_page_token": "abc123def"}
<password>${DB_PASSWORD}</password>
see AbstractSingletonProxyFactoryBean2Test
IBAN FR76 5555 5555 5555 4444 0000 123
ask <@641234567890123456>
deployed main-3f2a9c1e7b4d8a6f0c5e2d1b9a8f7e6d5c4b3a21
trace_3f2a9c1e7b4d8a6f0c5e2d1b9a8f7e6d
backup_3f2a9c1e7b4d8a6f0c5e2d1b9a8f7e6d.tar.gz
shipped as box_01HZX3K9Q7W2M5N8R4T6V1B0CD
tenant-3f2a9c1e-7b4d-8a6f-0c5e-2d1b9a8f7e6d
get_UserAccountSettingsByOrganizationId
bot_token = "env:SLACK_BOT_TOKEN"
the SSH key is id_ed25519_work
the key is Ctrl+Shift+P
Passwords are history, we use passkeys
password sharing is forbidden, see Policy#12
the password page needs react@18.2.0
I forgot my password again, can someone reset kim2024?
user kim1990 and lee1985 need access
verify order 482113 before shipping
Zk3Lq9Xw2Rt7Vb1Nm5Hc8Jd4Fg6Ps0Ya is the request id
password = hash_password(raw)
const password = req.body.password;
DB_PASSWORD=
token = issuer.createToken(accountId);
checksum 0B172FA9C4E86D3570B172FC9C4E86D3570B1745
the string login.password.expired_notice is untranslated
the token bug is gone in 131.0.6778.85
keys look like sk_live_xxxxxxxxxxxxxxxxxxxxxxxx
账号用 zhangsan01 就行
2FA rollout is 2025-Q2
验证码发送量 482113 条
パスワードの件、了解です。会議室は Room301 です
mot de passe perdu, mon identifiant c'est kim1990
ログのパス: D:\\logs\\app2
パスはbuild2/outputです
the private key is certs/server2.crt
パスワード：＊＊＊＊（別送）
password=***REMOVED***
token: ghp_****abcd
API_KEY=put_key_here
postgres://user:password@localhost:5432/db
mongodb://login:mot_de_passe@serveur
"password": "Mot de passe"
| 密码 | 至少12位 |
パスワードは「8文字以上」が条件です
the password is "too short" according to the form
密码：见邮件附件
密码是入职时发放
mot de passe : demain
今年の合言葉は「挑戦と成長」です
mysql -u root -p$dbpass
$token = $this->auth->token();
password = models.CharField(max_length=128)
password = params[:password]
apiKey: import.meta.env.VITE_KEY2
token: $color-gray-100
the token is var(--gray-900)
the token is gray900
accounts: demo2024 / demo2025
for root: ssh-rsa AAAAB3NzaC1yc2EAAAADAQAB/Qp48xLmTvbRwYzKd7h kim@laptop
""".strip().splitlines()
TALK += ["| system | password |\n| NAS | in the vault |", "model,tokens\nsmall,128000"]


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
    {piece for case in PROSE + FORMATS + TALK for piece in re.split("[⟦⟧]|(?<= )", case)} | {MASK, "İ", "\uffff"}
)
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS)
def test_masking_settles_at_once_and_only_takes_text_away(text):
    masked = mask(text)
    assert mask(masked) == masked
    assert re.fullmatch(".+".join(map(re.escape, masked.split(MASK))), text, re.DOTALL)
    assert holds_secret(text) == (MASK in masked)


@pytest.mark.parametrize(
    "unit",
    [
        "ab_",
        "pw Ab12 ",
        "root Ab#12345x ",
        "a@b.cd ",
        "a=",
        "eyJ",
        "a1B",
        "password ",
        "user,pass\n",
        "<a ",
        "4242 ",
        '"key":',
        "密码",
        "pw=a.b_",
        "密码：「8位",
    ],
)
def test_the_work_is_linear_in_the_length(unit):
    def seconds(length):
        start = time.process_time()
        mask("token " + unit * (length // len(unit)))
        return time.process_time() - start

    assert seconds(40_000) < 10 * seconds(8_000) + 0.1


@pytest.mark.parametrize("id", ["pw78vz", "qws3pw", "q2pw6q", "mdp4x7", "psk234", "cvv345"])
def test_a_memorys_id_is_no_label(id):
    for text in f"/memory erase #{id}", f"/memory correct #{id} => Room42", f"#{id}: “gate-B12”":
        assert mask(text) == text
    assert mask(f"the password is #{id}") == f"the password is {MASK}"
