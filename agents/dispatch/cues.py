"""The wordings that mark a query as a continuation, or as a new topic. They match folded text."""

import re


def _any(*choices: str) -> re.Pattern[str]:
    """Matches any choice, and never in the middle of an English word."""
    edge = r"(?:(?<![a-z])|(?![a-z]))"
    return re.compile(f"{edge}(?:{'|'.join(choices)}){edge}")


NEW_TOPIC = _any(
    r"by the way|btw|unrelated|(?:new|different) (?:topic|question)|change (?:of|the) subject",
    r"never ?mind|forget (?:it|that)|^(?:hi|hello|hey|good (?:morning|evening|night))",
    r"bye|goodbye|how(?:'s| is) it going",
    r"对了|顺便|换个(?:话题|问题)|说点别的|不说这个|算了|^(?:你好|您好|早上好|晚安|再见|你是谁)|拜拜",
)
SMALL_TALK = _any(
    r"jokes?|weather|rain|raining|snow|news|movies?|films?|songs?|music|recipes?|poems?|story",
    r"dinner|lunch|restaurants?|football|playlists?|sunny|capital of|time is it",
    r"笑话|天气|[饿困累]了|下雨|新闻|电影|首歌|音乐|菜谱|首诗|故事|吃什么|吃啥|好玩|好吃|首都|旅游|几点了|现在几点|聊天",
)
THANKS = _any(
    r"thanks|thank you|thx|ty|cheers|got it|^perfect|i see",
    r"没.{0,2}问题了|谢谢|多谢|感谢|明白了|知道了|懂了|搞定",
)

ABOUT_THE_ASSISTANT = _any(r"your?|yourself", r"你|您")

# A question that only closes an answer politely.
CLOSER = _any(
    r"anything else|(?:other|more|further|any) questions|help you|(?:that|this) help|make sense",
    r"还有(?:什么|其他|其它|别的)|[可能]以?帮",
)

# Words that lead into a sentence and say nothing about its topic.
FILLER = re.compile(
    r"(?:(?:ok(?:ay)?|please|thanks|thank you|great|cool|nice|hmm+|oh|well|sorry"
    r"|(?:can|could|would) you)\b|好的|谢谢|嗯+|哦|请(?!假)|麻烦|[\s,.!、。])*"
)
LINK = _any(
    r"and|but|or|so|also|now|then|plus|actually|wait|no|even",
    r"那么|那|还有|然后|但是|可是|不过|所以|现在|确实|其实",
)

# "It" that stands for nothing: "is it safe to", "how long does it take to".
EMPTY_IT = _any(
    r"(?:is|does|would|will) it (?:\w+ ){0,2}(?<!have )(?<!need )to|^it(?:'s| is| was| seems)"
)
BACK_REFERENCE = _any(
    r"it|its|they|them|these|those|(?:^|so )that|(?:which|another|other) (?:one|way)s?",
    r"^which (?:would|do|should) (?:you|i) \w+|^[他她]|其中|[推荐议选]哪[个种]\W*$",
    r"th(?:is|at)(?= *(?:$|[?.!,]|(?:in|to|as|by|for|with)\b))",
    r"th(?:is|at) (?:one|again|way|step|line|part|code|means?|works?)",
    r"(?:is|does|did|will|would|explain|make|do|of|about|get|\w{3,}ate|\w+ify)"
    r" th(?:is|at)(?! year| week)",
    r"the (?:same|above|previous|result|answer|output|error|steps|working|formula|rest)(?! of| to)",
    r"the (?:first|second|third|last|other|former|latter)(?: (?:one|option|step|line|part)|\W*$)",
    r"you (?:just )?(?:said|wrote|mean|meant|mentioned|used|got)|your (?:answer|code|solution)",
    r"它|这个(?!月|周|星期)|那个|这样|这段|这些|这里|这[两几]?种|这两个|这一?[步行题]|上面|上述|刚才|前面|你说的",
    r"结果|答案|第[一二三四五六\d][个种步行条点]|最后一[个种步行条]|前者|后者|同样",
)
ADJUSTMENT = _any(
    r"shorter|longer|simpler|faster|clearer|again|instead(?! of)|too\W*$|as well|step by step",
    r"more (?:details?|simply|concise|slowly|examples?)|in (?:more )?detail|elaborate",
    r"(?:an|another|one more|for) example|keep going|(?:go|carry) on\W*$|what else|anything else",
    r"(?:don'?t|do not) (?:understand|get|follow)|(?:doesn'?t|didn'?t|not) work(?:ing)?|still",
    r"^(?:what about|how about|what if|even if|same|continue|tell me more(?! about))",
    r"^(?:are you sure|how come)|eli5|tl;?dr|也(?:行|可以|算|一样|要|能).{0,6}[吗?]\W*$",
    r"^(?:why|why not|how|how so|really|more|explain|when|where|which one|such as|example)\W*$",
    r"^(?:add|remove|drop|use|rename|rewrite|redo|round|simplify|double|halve|try)(?!.* my )",
    r"^make(?! me| an? )",
    r"^(?:再|继续|接着|换成|换个|换一|改成|改为|改用|加上|加个|加点|去掉|不要|如果|要是|假如|不对|[说写打]错)",
    r"^(?:为什么|为啥|真的吗|确定吗|然后呢|还有吗|什么意思|怎么说|解释一下)\W*$|^保留",
    r"[短长单细体快洁俗楚]一?[点些]|举个?例|例子|(?:具体|详细)说说|一[点些]\W*$|过来\W*$|展开|没[看听]?懂|不明白|不理解|还是不|报错|呢\W*$",
    r"(?:别的|其他|其它|更\w\w?的)(?:办法|方法|写法|做法|解法|方式)|步骤|过程\W*$",
)
# An order to change the last answer, which may well bring new words.
EDIT = re.compile(
    r"(?:add|remove|rename|replace|rewrite|make it)\b(?!.* my )|加[上个点]|去掉|[改换]成"
)
IMPERATIVE = _any(r"change|put|turn|convert|do|fix", r"把|用|改")
FRAGMENT = _any(
    r"in|with|without|for|if|using|as|on|at|after|before|during|from|to|by|only|per",
    r"[a-z0-9]+(?: [a-z0-9]+)?\?$",
)
# Chinese leaves out a subject that is already known: 需要什么材料, 多久能批.
NO_SUBJECT = re.compile(
    r"(?:一般|大概|具体|最[多少晚早迟]|总共|还|该|应该)*"
    r"(?:(?:需要|要|得|能|可以|多久|多少|几[天个次]|[去在]哪|找谁|什么时候).{0,5}"
    r"|怎么(?:[改算办用写弄做修]|.{1,3}的)|太.{1,8}怎么办)\W*$"
)
# How a sentence that stands on its own begins, or in Chinese what it holds.
OWN_REQUEST = _any(
    r"^(?:who|what|when|where|why|how|which|is|are|do|does|did|can|could|should|will|would)",
    r"^(?:tell|write|give|show|recommend|suggest|translate|play|sing|name|list|plan|explain|help)",
    r"什么|怎么|怎样|哪|谁|吗|多[少长高大远]|为啥",
    r"^(?:讲|写|给我|帮我|推荐|介绍|翻译|告诉|说说|来一?[个首])",
)
