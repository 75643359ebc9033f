"""Whether a query carries on from the last exchange, judged by its wording alone."""

import re

from agents.turns import Part
from router.text import fold, tokens

MAX_WORDS = 25  # anything longer states a topic of its own


def _any(*choices: str) -> re.Pattern[str]:
    """Matches any choice, and never in the middle of an English word."""
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{'|'.join(choices)})(?:(?<![a-z])|(?![a-z]))")


_NEW_TOPIC = _any(
    r"by the way|btw|unrelated|(?:new|different) (?:topic|question)|change (?:of|the) subject",
    r"never ?mind|forget (?:it|that)|^(?:hi|hello|hey|good (?:morning|evening|night)|bye|goodbye)",
    r"对了|顺便|换个(?:话题|问题)|说点别的|不说这个|算了|^(?:你好|您好|早上好|晚安|再见|你是谁)",
)
_SMALL_TALK = _any(
    r"jokes?|weather|rain|raining|snow|news|movies?|films?|songs?|music|recipes?|poems?|story",
    r"dinner|lunch|restaurants?|football|capital of|time is it",
    r"笑话|天气|下雨|新闻|电影|首歌|音乐|菜谱|首诗|故事|吃什么|好吃|首都|旅游|几点了",
)
# Words that lead into a sentence and say nothing about its topic.
_FILLER = re.compile(
    r"(?:(?:ok(?:ay)?|please|thanks|thank you|great|cool|nice|hmm+|oh|well|wait|sorry|actually"
    r"|(?:can|could|would) you)\b|好的|谢谢|嗯+|哦|请(?!假)|麻烦|[\s,.!、。])*"
)
_LINK = _any(r"and|but|or|so|also|now|then|plus", r"那么|那|还有|然后|但是|可是|不过|所以|现在")
_BACK_REFERENCE = _any(
    r"(?<!is )(?<!will )it(?!'s| is| was| takes?)|its|them|these|those",
    r"this(?! (?:morning|afternoon|evening|week|weekend|month|year))",
    r"(?:^|(?<=[^a-z]))that(?=\s*(?:$|[?.!,']|one|again|way|mean|work|in|to|as|by|for|with|into))",
    r"^that|(?:is|does|did|will|would|explain|make|do|of|about|to|for|get|\w+ate|\w+ify) that",
    r"^is it (?!going|possible|true|safe|ok)|the (?:same|above|previous|result|answer|output|error)",
    r"the (?:first|second|third|last|other|former|latter)(?: (?:one|option|step|line|way)|\W*$)",
    r"you (?:just )?(?:said|wrote|mean|meant|mentioned|used|got)|your (?:answer|code|solution)",
    r"它|这个(?!月|周|星期)|那个|这样|这段|这些|这里|这种|这一?[步行题]|上面|上述|刚才|前面|你说的",
    r"结果|答案|第[一二三四五六\d][个种步行条点]|最后一[个种步行条]|前者|后者|同样",
)
_ADJUSTMENT = _any(
    r"shorter|longer|simpler|faster|clearer|again|instead|too\W*$|as well|step by step",
    r"more (?:details?|simply|concise|slowly|examples?)|in (?:more )?detail|elaborate|go on",
    r"(?:an|another|one more|for) example|keep going|carry on|what else|anything else",
    r"(?:don'?t|do not) (?:understand|get|follow)|(?:doesn'?t|didn'?t|not) work(?:ing)?|still",
    r"^(?:what about|how about|what if|even if|same|continue|tell me more|are you sure|how come)",
    r"^(?:why|why not|how|how so|really|more|explain|when|where|which one|such as|example)\W*$",
    r"^(?:add|remove|drop|use|rename|rewrite|redo|round|simplify|double|halve|try)(?!.* my )",
    r"^(?:再|继续|接着|换成|换个|换一|改成|改为|改用|加上|加个|加点|去掉|不要|如果|要是|假如|不对)",
    r"^(?:为什么|为啥|真的吗|确定吗|然后呢|还有吗|什么意思|怎么说|解释一下)\W*$",
    r"[短长单细体快洁俗楚]一?[点些]|举个?例|展开|没[看听]?懂|不明白|不理解|还是不|报错|呢\W*$|保留.位",
)
_FRAGMENT = _any(r"in|with|without|for|if|using|as|on|at|after|before|during|from|to|by|only")
# How a sentence that stands on its own begins, or in Chinese what it holds.
_OWN_REQUEST = _any(
    r"^(?:who|what|when|where|why|how|which|is|are|do|does|did|can|could|should|will|would)",
    r"^(?:tell|write|give|show|recommend|suggest|translate|play|sing|name|list|plan|explain|help)",
    r"什么|怎么|怎样|哪|谁|吗|多少|为啥|^(?:讲|写|给我|帮我|推荐|介绍|翻译|告诉|说说|来一?[个首])",
)
_COMMON_WORDS = frozenset(
    tokens(
        "about after also been before could does from give have help here into just know like "
        "make many more much need only other please should some tell than that their them then "
        "there they this time want were what when where which will with would write your "
        "什么 怎么 可以 一个 一下 我们 需要 如果 这个 没有 多少 是不是 帮我 哪些 知道"
    )
)


def continues(query: str, last: Part, leans_to_it: bool = False) -> str | None:
    """What makes the query a continuation, or None if it reads as a new topic.

    `leans_to_it` says that the router's weak evidence points at the last specialist too.
    """
    text = fold(query).replace("’", "'").strip()
    if _length(text) > MAX_WORDS or _NEW_TOPIC.search(text):
        return None
    earlier = fold(f"{last.step.query}\n{last.answer.text[-4000:]}")
    if (topic := _SMALL_TALK.search(text)) and topic[0] not in earlier:
        return None

    text = _after(_FILLER, text)
    link = _LINK.match(text)
    rest = _after(_FILLER, _after(_LINK, text))
    if cue := _BACK_REFERENCE.search(text) or _ADJUSTMENT.search(rest):
        return f"'{cue[0].strip()}' refers back"
    stands_alone = _OWN_REQUEST.search(rest)
    if not stands_alone and _asks_a_question(last.answer.text):
        return "it answers the question"
    if not stands_alone and (link or _FRAGMENT.match(rest)) and _length(rest) <= 8:
        return "it is half a sentence"
    shared = _topic_words(rest) & _topic_words(earlier)
    if [bool(link), leans_to_it, bool(shared)].count(True) >= 2:
        return "it is on the same subject"
    return None


def _after(pattern: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := pattern.match(text)) else text


def _length(text: str) -> float:
    """In words, with two Chinese characters to a word."""
    return len(re.findall(r"[a-z0-9']+", text)) + len(re.findall(r"[\u3400-\u9fff]", text)) / 2


def _asks_a_question(answer: str) -> bool:
    return re.search(r"\?(?:\s|$|[^\x00-\x7f])|？", answer[-500:]) is not None


def _topic_words(text: str) -> set[str]:
    return {word for word in tokens(text) if len(word.encode()) > 3} - _COMMON_WORDS
