"""Secrets that are known by their place in a key block, a URL, a header or a command line."""

import re
from collections.abc import Iterator

from memory.secrets.values import HIDDEN, Extent, is_reference
from memory.secrets.vocabulary import means_password
from memory.text.patterns import lazy_re

_ARGUMENT = r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'|(?P<bare>[!#-&(-_a-~]+))"""
_SHAPES = tuple(
    lazy_re(pattern, re.ASCII)
    for pattern in (
        # A key block that was cut short is masked to the end of the text.
        r"(?s)(?P<value>-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z0-9 ]{1,40}-----|\Z))",
        r"(?s)(?P<value>PuTTY-User-Key-File-\d.*?(?:Private-MAC: \w+|\Z))",
        r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{1,200}|(?!\d+/)[^\s@]{1,60})@[\w\[]",
        r"://(?P<value>[\w-]{24,200})@\w",
        r"(?<![\w.])[\w.-]{1,40}:(?P<value>[^\s/]{3,100})@(?:tcp|unix)\(",
        r"(?:jdbc:oracle:\w+:|sqlplus )\w{1,40}/(?P<value>[^\s/]{3,100})@",
        r"(?i)\b(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login|(?:role|user) \S{1,60}) password) '(?P<value>[^'\n]{1,200})'",
        r"\b(?:requirepass|masterauth|machine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password) (?P<value>[!-~]{4,})",
        r"(?i)cookie: [^\n]{0,200}?(?:sess[\w-]{0,12}|sid|auth|jwt)=(?P<value>[\w.%+/=-]{12,})",
        r"echo [\"']?[\w-]{1,40}:(?P<value>[^\s\"']{1,100})[\"']? ?\| ?(?:sudo )?chpasswd",
        r"(?i)\bbearer +(?=[\w.~+/-]{0,40}[\d_.-]\w|\w{20})(?P<value>[\w.~+/-]{7,}[\w=]=?)",
        r"(?i)authorization[\"']?: *[\"']?(?:basic|token|bot) +(?P<value>[\w.+/=-]{8,})",
        rf"(?i)--[a-z-]{{0,20}}(?:pass(?:word|phrase)?|token|secret|(?:api|auth|certificate)-?key) +(?=\S{{0,40}}[\d\"'._]\S|\S{{12}})(?!-){_ARGUMENT}",
        rf"\b(?:mysql(?:dump)? [^\n]{{0,80}}?-p|(?:sshpass|(?:(?:docker|az|oc) login|mongo(?:sh)?) [^\n]{{0,80}}?(?<= )) ?-p ?|redis-cli [^\n]{{0,60}}?-a ){_ARGUMENT}",
        rf"(?:\bldap[a-z]{{3,7}} [^\n]{{0,120}}?-w| -[a-z]{{0,4}}(?:store|key)pass|ConvertTo-SecureString(?: -String)?|/user:\S{{1,60}}|\b(?:unzip|zip) [^\n]{{0,40}}?-P) +(?![-/]){_ARGUMENT}",
        rf"\b(?:(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool) [^\n]{{0,120}}?-P ?|(?:7za?|unrar|rar) [^\n]{{0,80}}?-p|openssl [^\n]{{0,120}}?(?:-k |pass:)|htpasswd -\w{{0,3}}b\w{{0,3}} \S{{1,80}} \S{{1,60}} |smbclient [^\n]{{0,120}}?-U [\"']?[\w.-]{{1,60}}%|net user \S{{1,60}} (?=\S{{1,60}} /add)){_ARGUMENT}",
        rf"\becho {_ARGUMENT} ?\| ?(?:sudo -S|[^\n|]{{0,80}}--(?:password-)?stdin)",
        r"""(?i)(?:auth|login|credentials?)(?: ?= ?)?\(["'][^"'\n]{1,80}["'], ?["'](?P<value>[^"'\n]{3,100})["']\)""",
        r"""(?:PDO|mysqli(?:_connect)?|getConnection)\((?:[^,()\n]{1,120}, ?){2}["'](?P<value>[^"'\n]{1,100})["']""",
        r"\bcurl [^\n]{0,200}?(?:-u|--user) +[\"']?[\w.@-]{1,60}:(?P<value>[!#-&(-_a-~]+)",
        r"(?:discord\.gg/|discord\.com/invite/|t\.me/(?:\+|joinchat/)|chat\.whatsapp\.com/|/shared_invite/)(?P<value>[\w~-]{5,})",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|open\.feishu\.cn/open-apis/bot/v2/hook)/(?P<value>[\w/-]{16,})",
        r"[?&](?:pwd|sig|key|X-Amz-Signature)=(?P<value>[\w.%+-]{16,})",
        r"\bjoin (?:[\w.-]{1,60}:\d{1,5}/)?(?P<value>[0-9a-f]{16}[\w/]*)",
    )
)


def find(text: str) -> Iterator[Extent]:
    for shape in _SHAPES:
        for match in shape.finditer(text):
            group = match.lastgroup or 0
            value = match[group].rstrip(".,;)") if group == "bare" else match[group]
            if value.strip(HIDDEN) and not is_reference(value) and not means_password(value):
                yield match.start(group), match.start(group) + len(value)
