"""The ways in which a list marks an entry as not for everyone. In doubt it is private, which publishes nothing."""

import re
import unicodedata
from functools import lru_cache

_PRIVATE = re.compile(
    r"""
    (?<![a-z]) (?<!not[ ]) (?<!non[ ]) (?<!pas[ ])
    (?: priv(?:ate|ately|acy|ee?s?)? | perso(?:nal|nnel(?:le)?s?)? | confidenti[ae]l\w{0,3} | secrete?s? | hidden
      | sensitiv(?:e|ity) | sensibles? | restricted | restreinte?s? | unshared | dm | off[ ]the[ ]record
      | (?:only|just)[ ](?:for[ ])?(?:me|myself) | (?:me|self|owner|eyes)[ ]only | moi[ ](?:seule?|uniquement)
      | (?:not|non|never|don.?t|do[ ]not|ne[ ]pas)[ ]? (?:for[ ]|to[ ](?:be[ ])?)? (?:publi|shar|partag|diffus)[a-z]*
    ) (?![a-z])
    | 私密 | 私人 | 私有 | 私用 | 私的 | 私事 | [隐隱]私 | [个個]人 | [保秘机機]密 | 敏感 | [非不]公[开開] | [仅僅]限?(?:自己|本人|我)
    | (?:勿|不要|不可)(?:外[传傳]|分享|公[开開]) | プライベート | パーソナル | (?:自分|本人)(?:のみ|だけ|用) | 内緒 | [極外]秘 | 共有(?:禁止|不可)
    | [🔒🔐]
    """,
    re.VERBOSE,
)
_TERM = re.compile(
    r"""
    \b(?: private[ ](?:cloud|network|subnet|endpoint|ip|dns|vpc|api|registr(?:y|ie)|repo(?:sitor(?:y|ie))?|package|beta|method
                    |equity|sector)
      | personal[ ](?:access[ ]token|computer) | privacy[ ](?:policy|law) | secrets?[ ](?:manage(?:r|ment)|rotation|scanning|santa)
      | hidden[ ](?:cost|feature|field) | (?:cloud|reseau|depot|registre|secteur)x?s?[ ]prive | politique[ ]de[ ]confidentialite
    )s?\b
    | 私有(?:[云雲]|化?部署|[网網][络絡路]|[仓倉][库庫]) | [隐隱]私政策 | [个個]人[电電][脑腦] | プライベート[ ・]?(?:クラウド|ネットワーク|サブネット|リポジトリ)
    """,
    re.VERBOSE,
)
"""Names of things, which say nothing of who may read. Any other use of such a word is taken for a mark."""
_NOTES = (
    r"(?:notes?|memos?|stuff|things|items|info\w*|details|thoughts|remarks|matters|list|diary|journal|files?|facts)"
)
_TITLE = re.compile(
    rf"(?:\S+ ){{0,2}}(?:§ (?:\S+ )?{_NOTES}|{_NOTES} §)"
    r"(?: (?:about|on|for|of|from|re|regarding|sur|de|pour|concernant)(?: (?!(?:is|are|est|sont) )\S+){1,3})?"
    r"|[^,。はを]{0,16}§[のな的]?(?:メモ|ノート|情報|[笔筆][记記]|信息|[资資]料|[备備]忘[录錄]?|[记記][录錄録]|事[项項])"
)
"""Where § stands for the word of privacy."""
_FILLER = re.compile(
    r"\b(?:my|mes|notes?|stuff|things|items?|info\w*|memor\w+|section|only|keep|this|is|it|please|strictly|tres"
    r"|scope|visibility|begin|start|true|yes)\b|メモ|情報|[笔筆][记記]|信息|事[项項]|[用的]|[\W_]"
)
_BREAK = re.compile(r"[()\[\]{}<>【】〔〕:;,|#@!.。、*—–\t\n]|\s-+\s")
_LABEL = re.compile(r".{1,60}[:：]|[\[【=*-].{1,60}[\]】=*-]")
_OPEN = re.compile(
    r"publi(?:c|que)|shared?|team|group|groupe|channel|workspace|company|every(?:one|body)|all|internal|open|normal"
    r"|partagee?|equipe|tous|interne|公[开開]|共[享有]|[团團][队隊]|群[组組]?|所有人|全[员員]|チーム|グループ"
)
_YES = frozenset(["true", "yes", "y", "1", "1.0", "x", "✓", "✔", "on", "oui", "vrai", "是", "はい", "○"])
_NO = frozenset(
    ["", *["false", "no", "n", "0", "0.0", "off", "none", "null", "low", "non", "faux", "否", "いいえ", "なし"]]
)
_SHARED = re.compile(r"(?:is ?)?(?:public|shared?|shareable|visible|partagee?|公[开開]|共[享有])")
_AUDIENCE = re.compile(
    r"visib|audience|\bscope|\bacces(?:s|s ?level)?$|\bshar(?:ing|ed? ?with)|permission|classification|\bacl\b|portee"
    r"|可[见見]|公[开開]|[权權]限|[范範][围圍囲]|閲覧"
)


def mentioned(label: str) -> bool:
    """Whether a heading, a tag or a remark speaks of privacy at all."""
    return bool(_PRIVATE.search(_TERM.sub(" ", _folded(label))))


def marked(text: str) -> bool:
    """Whether a statement carries a mark, as in "Private: …" or "… (personal)". "The private key" is no mark."""
    return mentioned(text) and (
        "🔒" in text or "🔐" in text or any(map(_is_mark, _BREAK.split(unicodedata.normalize("NFKC", text))))
    )


def is_label(text: str) -> bool:
    """Whether a line does no more than say that what follows is private, or is not."""
    if len(text) > 80:
        return False
    if _LABEL.fullmatch(text):
        words = _folded(text).strip(":[]【】=* ")
        if is_open(words) or (mentioned(words) and not _BREAK.search(words)):
            return True
    return _is_mark(text)


def is_title(line: str) -> bool:
    """Whether a line names private notes and states nothing, as "Private notes about Ana" does."""
    if len(line) > 80 or not mentioned(line):
        return False
    words = " ".join(re.sub(r"[()\[\]【】*=:,—–]", " ", _folded(line)).split())
    if _TITLE.fullmatch(_PRIVATE.sub("§", words)):
        return True
    return marked(line) and bool(_TITLE.fullmatch("§ " + " ".join(_PRIVATE.sub("", words).split())))


def introduces(line: str) -> bool:
    """Whether a line that stands above a list makes it private: it is marked, or speaks of privacy and is no sentence."""
    return marked(line) or (len(line) <= 80 and not line.endswith((".", "。")) and mentioned(line))


def is_open(value: str) -> bool:
    """Whether a value names an audience of everyone, as "team" and "shared" do."""
    return bool(_OPEN.fullmatch(_folded(value).strip(" .")))


def field_marks(name: str, value: str) -> bool:
    """Whether a column or key makes its entry private: `private: yes`, `shared: no`, `visibility: managers`."""
    name, answer = _field(name), _folded(value).strip(" .")
    if _PRIVATE.search(name):
        return answer not in _NO and not is_open(answer)
    if _SHARED.fullmatch(name.rpartition(".")[2]) or (answer and _AUDIENCE.search(name)):
        return answer not in _YES and not is_open(answer)
    return mentioned(answer)


def _is_mark(part: str) -> bool:
    rest, found = _PRIVATE.subn(" ", _folded(part))
    return bool(found) and not _FILLER.sub("", rest)


@lru_cache(maxsize=1024)
def _field(name: str) -> str:
    return _folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip(" ?:")


def _folded(text: str) -> str:
    """Returns it in lower case, without accents, and with spaces for hyphens and underscores."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
    return text.casefold().replace("_", " ").replace("-", " ")
