"""What the made-up office says, in each language."""

from typing import NamedTuple


class Phrases(NamedTuple):
    subject: str
    """Made of one of the areas and one of the things."""
    areas: str
    things: str
    syllables: str
    """Three make a name. There are so many that a name, or two of its characters, is in a few of 10,000 messages."""
    facts: tuple[tuple[str, str], ...]
    """Statements of a subject and a name, each with its question."""
    talk: tuple[str, ...]
    preference: str
    preferred: tuple[str, ...]

    @property
    def subjects(self) -> list[str]:
        return [self.subject.format(area, thing) for area in self.areas.split() for thing in self.things.split()]


ENGLISH = Phrases(
    subject="{} {}",
    areas="billing search payroll mobile staging checkout support design onboarding analytics warehouse legal security marketing hiring travel platform partner research finance",
    things="dashboard server database review budget roadmap contract newsletter runbook queue report workshop backlog printer supplier calendar prototype survey archive handbook",
    syllables="ka lo mi ra ten vo shi an el du pe nor bi sa ul fen",
    facts=(
        ("The {} is maintained by {}", "Who maintains the {}?"),
        ("The {} is kept in the {} building", "Where is the {} kept?"),
        ("The {} goes by the name {}", "What is the {} called?"),
    ),
    talk=(
        "Had a look at the {} this morning and {} had already fixed most of it.",
        "Does anyone know why the {} is so slow? {} thought it was the network.",
        "Thanks! I will send the notes on the {} to {} after lunch.",
        "The {} came up again in the call with {}. Nothing new, but they want numbers by next week. I said we would try.",
        "ok, the {} looks fine to {}",
    ),
    preference="I prefer {}.",
    preferred=("green tea", "dark mode", "short meetings", "written updates", "window seats", "morning calls"),
)
FRENCH = Phrases(
    subject="{1} {0}",
    areas="facturation recherche paie mobile préproduction caisse assistance design accueil statistiques entrepôt juridique sécurité marketing recrutement voyages plateforme partenaires études finances",
    things="tableau serveur registre bilan budget planning contrat bulletin manuel formulaire rapport séminaire carnet copieur fournisseur calendrier prototype sondage dossier guide",
    syllables="ka lo mi ra ten vo chi an el du pé nor bi sa ul fen",
    facts=(
        ("Le {} est géré par {}", "Qui gère le {} ?"),
        ("Le {} est rangé dans le bâtiment {}", "Où est rangé le {} ?"),
        ("Le {} s’appelle {}", "Comment s’appelle le {} ?"),
    ),
    talk=(
        "J’ai regardé le {} ce matin et {} avait déjà presque tout réparé.",
        "Quelqu’un sait pourquoi le {} est si lent ? {} pensait que c’était le réseau.",
        "Merci ! J’enverrai les notes sur le {} à {} après le déjeuner.",
        "On a reparlé du {} pendant l’appel avec {}. Rien de neuf, mais ils veulent des chiffres très vite. On va essayer.",
        "ok, le {} paraît correct à {}",
    ),
    preference="Je préfère {}.",
    preferred=("le thé vert", "le mode sombre", "les réunions courtes", "les points écrits"),
)
CHINESE = Phrases(
    subject="{}{}",
    areas="计费 搜索 工资 移动 测试 结账 客服 设计 入职 分析 仓库 法务 安全 市场 招聘 差旅 平台 合作 研究 财务",
    things="看板 服务器 数据库 评审 预算 路线图 合同 简报 手册 队列 报告 培训 清单 打印机 供应商 日历 原型 问卷 档案 指南",
    syllables="李 张 陈 刘 赵 吴 杨 黄 徐 孙 朱 胡 郭 何 罗 郑 梁 宋 唐 韩 冯 邓 曹 彭 曾 肖 董 袁 潘 蒋 蔡 杜 苏 魏 吕 丁 沈 姚 卢 姜 崔 谭 陆 汪 廖 贾 韦 邹 芳 磊 婷 杰 娜 鹏 敏 浩 琳 涛 伟 静 丽 勇 艳 娟 霞 刚 桂 玲 萍 辉 宇 欣 怡 轩 梓 涵 晨 瑶 俊 凯 妍 璐 昊 颖 鑫 倩 琪 峰 莉 斌 蕾 薇 瑞 彤 翔 洁 坤 燕",
    facts=(
        ("{}由{}负责", "{}由谁负责？"),
        ("{}放在{}大楼", "{}放在哪里？"),
        ("{}的代号是{}", "{}的代号是什么？"),
    ),
    talk=(
        "今天早上看了一下{}，{}已经修得差不多了。",
        "有人知道{}为什么这么慢吗？{}觉得是网络的问题。",
        "谢谢！午饭后我把{}的笔记发给{}。",
        "电话里又聊到了{}，{}也在。没什么新情况，不过他们下周要数字。我说我们尽量。",
        "好的，{}在{}看来没问题",
    ),
    preference="我更喜欢{}。",
    preferred=("绿茶", "深色模式", "短会", "书面汇报"),
)
JAPANESE = Phrases(
    subject="{}{}",
    areas="請求 検索 給与 モバイル 検証 決済 サポート デザイン 研修 分析 倉庫 法務 セキュリティ 広報 採用 出張 基盤 提携 研究 財務",
    things="ダッシュボード サーバー データベース レビュー 予算 ロードマップ 契約 ニュースレター 手順書 キュー レポート 勉強会 バックログ プリンター 業者 カレンダー 試作品 アンケート 資料 ハンドブック",
    syllables="田 藤 井 川 松 村 野 原 岡 崎 橋 森 沢 宮 島 浜 佐 鈴 渡 伊 吉 斎 林 清 池 阿 石 坂 遠 青 福 西 太 岩 柴 酒 横 内 竹 杉 丸 増 菅 塚 久 保 桜 菊 谷 尾 堀 荒 吾 浅 片 服 熊 篠 須 戸 沼 黒 栗 萩 榎 稲 瀬 浦 滝 鶴 亀 梅 桐 笹 柳 椎 蓮 芦 葛 淵 磯 堤 峰 嶋 郷 窪 柏 槙 楠 樋 館 鳩 鷲 駒 潮 関 辻 荻 菱",
    facts=(
        ("{}の担当は{}さんです", "{}の担当は誰ですか？"),
        ("{}は{}ビルにあります", "{}はどこにありますか？"),
        ("{}のコードネームは{}です", "{}のコードネームは何ですか？"),
    ),
    talk=(
        "今朝{}を見たら、{}さんがもうほとんど直していました。",
        "{}がこんなに遅い理由、誰か分かりますか？{}さんはネットワークだと言っていました。",
        "ありがとうございます！お昼のあとで{}のメモを{}さんに送ります。",
        "電話でまた{}の話が出ました。{}さんも一緒です。進展はないですが、来週までに数字がほしいそうです。",
        "了解、{}は{}さんが見ても問題なさそう",
    ),
    preference="私は{}が好きです。",
    preferred=("緑茶", "ダークモード", "短い会議", "窓側の席"),
)
LANGUAGES = {"English": ENGLISH, "French": FRENCH, "Chinese": CHINESE, "Japanese": JAPANESE}
