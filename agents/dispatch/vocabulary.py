"""Words that name no subject. A query made of these alone needs the last exchange to make sense."""

from router.text import STOP_WORDS, tokens

_GRAMMAR = """
    after again against almost already also although always another anyone anything anyway around
    aren't because been before being between both but can't cannot could couldn't did didn't does
    doesn't don't done down during each either else enough even ever every everyone everything
    had hadn't hasn't haven't he her here him his i'd i'll i'm i've instead isn't it's its just
    least less let many maybe might mine more most much must myself neither never nobody none
    nothing now once one only otherwise ours over own per rather same she should shouldn't since
    someone something still such than that's then these those though through too under unless until
    very wasn't we're we've were what's whats whether while whose within without won't would
    wouldn't yet actually entirely exactly please pls quite really roughly usually
    arent cant didnt doesnt dont isnt thats wont till
    yes yeah yep nope hmm huh oops wait sorry sure
    不 要 能 会 可 以 如 果 为 啥 帮 再 给 用 到 点 成 说 一 下 样 多 少 谁 从 被 让 比 跟 对 但
    只 才 又 已 经 太 很 更 最 挺 么 嘛 呀 啦 得 地 着 过 来 去 出 起 上 里 中 内 外 前 后 之 所
    因 而 且 其 另 别 每 各 全 部 自 己 本 人 咋 按 照 等 相 当 于 必 须 需 应 大 概 般 到 底
"""
_AMOUNTS = """
    zero two three four five six seven eight nine ten eleven twelve twenty fifty hundred thousand
    half double twice first second third fourth last next few couple rest total extra number amount
    minimum maximum max limit percent rate times minus plus negative decimal unit
    hour day week weekend month year daily weekly monthly yearly date deadline advance early late
    earlier later soon long often
    零 两 二 三 四 五 六 七 八 九 十 百 千 万 半 几 第 倍 次 种 条 项 份 张 位 道 遍 总 共 剩 余 数
    量 限 负 年 月 周 末 天 日 号 期 时 候 久 早 晚 提 先
"""
_ASKING = """
    answer ask question explain example sample detail step reason mean matter happen understand
    follow confused stuck know think thought say said mention show give tell walk check compare
    difference different similar alternative option choose pick prefer downside catch pro
    con worth risk exception case point part way method approach version result proof prove source
    practice practise exercise quiz hint problem mistake typo wrong right correct true possible
    necessary required mandatory allowed optional count include exclude cover apply affect depend
    问 答 案 题 解 释 讲 例 详 细 具 体 步 骤 程 原 理 意 思 懂 明 白 道 知 清 楚 确 定 区 差 类 似
    选 优 缺 坏 处 合 适 情 况 方 法 办 结 证 据 依 练 错 漏 真 假 包 括 含 影 响 允 许 行 材 料
"""
_DOING = """
    add remove drop skip ignore keep leave change fix make put use try tried take took taken got
    go went gone come came look see seen find found work fail run start stop finish end miss forget
    forgot send sent submit sign refuse reject approve approval undo redo rewrite replace swap
    combine split sort order reverse round handle like thing line list table format word
    better best worse faster slow slower shorter longer simple simpler easy easier hard harder big
    bigger biggest small smaller smallest larger largest high higher low lower safe safer new newer
    old older empty blank full whole complete usual normal default opposite top bottom middle
    加 减 乘 除 算 改 换 删 掉 留 保 补 排 序 反 写 做 弄 试 看 想 找 交 填 签 批 拒 绝 同 继 续 开
    始 完 重 简 单 难 快 慢 长 短 小 高 低 新 旧 空 好 表 格 列 式
"""

PLAIN_WORDS = STOP_WORDS | frozenset(tokens(f"{_GRAMMAR} {_AMOUNTS} {_ASKING} {_DOING}"))
