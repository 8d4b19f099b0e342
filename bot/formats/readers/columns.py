"""What a table's columns and a JSON entry's keys may be called, in each language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from bot.formats.values import keyword

_ALIASES = {
    "text": "memory memories content statement fact note notes texte souvenir contenu 内容 內容 记忆 記憶 文本 テキスト 本文 メモ",
    "subject": "topic about sujet thème 主题 主題 件名 トピック",
    "platform": "plateforme 平台 プラットフォーム",
    "scope": "portée 范围 範圍 範囲",
    "owner": "person propriétaire 所有者",
    "user_id": "",
    "group": "group_id channel groupe 群组 群組 グループ",
    "workspace": "",
    "kind": "种类 種類",
    "state": "",
    "id": "",
    "name": "",
    "hint": "",
    "created_at": "created created_time created_on stated date_de_création créé_le 创建时间 創建時間 作成日 作成日時",
    "date": "day jour 日期 日付",
    "type": "",
    "from": "start starts begin begins début du 开始 開始 起始",
    "until": "end ends to fin au jusqu'au 结束 結束 終了 截止",
    "show_from": "",
    "keep_until": "",
    "time": "heure 时间 時間 時刻",
    "zone": "timezone fuseau_horaire 时区 時區 タイムゾーン",
    "title": "titre 标题 標題 タイトル",
    "location": "lieu 地点 地點 場所",
    "address": "adresse 地址 住所",
    "tags": "étiquettes 标签 標籤 タグ",
}
_AROUND_A_DAY = re.compile(r"^(?:datede|dateof|date|valid)|(?:date|day|on|at|年月日|日期|日時|日付|[时時][间間]|日)$")
_LONGEST = 60


def columns_of(names: Sequence[str]) -> dict[str, int]:
    """Returns where each known column stands. Where two names may mean one column, the more exact wins."""
    spelled = ((_column(name), at) for at, name in enumerate(names) if 0 < len(name) <= _LONGEST)
    return {column: at for (column, _), at in sorted(((known, at) for known, at in spelled if known), reverse=True)}


@lru_cache(maxsize=1024)
def _column(name: str) -> tuple[str, int] | None:
    bare = _bare(name)
    day = _SPELLINGS.get(_AROUND_A_DAY.sub("", bare))
    return _SPELLINGS.get(bare) or (day if day and day[0] in ("from", "until") else None)


def _bare(name: str) -> str:
    return re.sub(r"\(.*\)$|[\s_'’*\u0300-\u036f-]", "", unicodedata.normalize("NFD", keyword(name)))


_SPELLINGS = {
    _bare(name): (column, rank)
    for column, aliases in _ALIASES.items()
    for rank, name in enumerate([column, *aliases.split()])
}
