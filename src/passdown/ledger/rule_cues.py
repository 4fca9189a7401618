"""How a standing instruction is worded, and how one is taken back. Each pattern is tried on one lower-case sentence."""

import re


def _either(*patterns: str) -> str:
    """Not compiled here: that takes longer than some commands that never look for a rule."""
    # No cue begins inside a word or at the space before one. Saying so first spares most positions every alternative.
    return rf"(?!(?<=[a-z])[a-z]|(?<=.) \w)(?:{'|'.join(patterns)})"


# Where an order can begin: after these, a verb has no subject.
_START = r"(?:^|[,;:(] |\s[—–-] |\b(?:please|pls|and|but|also|just|so|remember to|sure to|sure you|let'?s) )\W{0,3}"
_DO_NOT = r"(?:do not|don'?t|dont)"
# After "don't", "never" or "always", these make a remark and not an order.
_REMARK = (
    r"(?!(?:mind|worry|bother|forget|know|think|see|seen|get|got|understand|care|like|want|have|had|need"
    r"|remember|really"
    r"|seem|work|exist|we|you|i|they|it|the|an?|been|was|is|be able|\w{2,30}(?<!e)ed|\w{2,30}(?<![su])s)\b)\w"
)
_LASTING = (
    r"\b(?:ever|any\w{0,5}|every time|each time|on every|unless|until|without (?:asking|my|me|checking|permission)"
    r"|at all|again|yourself)\b"
)

# Every cue that can be typed in ASCII holds one of these words. Most short messages do not, which spares the patterns.
HINTS = frozenset(
    re.findall(
        r"\w+",
        """ab adelante after agora ahora all allowed alone always answer any ask avoid before bitte can circumstances
        consistent convention conventions darfst directive disregard don dont each em ensure every evita evite fine
        follow forbidden forget forward free from future generally here ignore immer important jamais kannst keep
        keine limits longer match may must never nie niemals no not nun nunca ok okay only ora pas pattern peux policy
        prefer principle puedes rather remember reply respect respond rest restriction rule rules safe said sempre
        shouldn siempre speak stick stop sure talk time toujours use usually whenever write
        should need needs have has supposed like want expect suggest ll will d would let lets please wait too go goes
        stay stays as told asked times simpler shorter smaller less reduce instead mai non""",
    )
)

CLEAR = _either(
    rf"(?:^|[,;:] |\b(?:please|remember to|sure to|sure you) )\W{{0,3}}(?:always|never) {_REMARK}",
    rf"^\W{{0,3}}(?:(?:and|but|also|please|no|ok),? )*{_DO_NOT} {_REMARK}.{{0,80}}{_LASTING}",
    rf"[,;:] (?:please )?do not {_REMARK}.{{0,80}}{_LASTING}",
    r"\b(?:from now on|from here on|^going forward|for the rest of (?:this|the) (?:session|project|conversation))\b",
    r"\byou(?: must| should|'re to| are to) (?:always|never)\b|\byou must not\b|\bunder no circumstances\b",
    r"^\W{0,3}(?:(?:new|ground|house|one|general) )?rules?\W{0,2}:",
    r"(?:以后|以後|今后|今後)(?:都|请|請|不要|别|別|一律|每次|[，,])|从现在|從現在|(?:永远|永遠|绝对|絕對|千万"
    r"|千萬)(?:不|别|別)",
    r"(?:^|[，,：:请請])(?:始终|始終|一律|总是|總是|禁止|严禁|嚴禁|每次.{0,20}都要)",
    r"今後は|これからは|(?:必ず|常に|毎回|絶対に|決して).{0,60}(?:ください|こと|ないで|して|って)[。！]?$",
    r"앞으로는?\s|(?:항상|절대|반드시).{0,60}(?:세요|마|줘|것|라)[.!]?$",
    r"\b(?:a partir de (?:ahora|agora)|de ahora en adelante|de agora em diante|désormais|dorénavant|d'ora in poi"
    r"|à partir de maintenant|ab (?:jetzt|sofort)|von nun an|отныне|впредь|с этого момента)\b",
    r"^(?:por favor,? |bitte |пожалуйста,? )?(?:nunca|jamás|siempre|sempre|niemals|immer(?! noch)|никогда не"
    r"|всегда) \w",
    r"^ne \w+ jamais\b|^\w+ (?:toujours|niemals)\b",
)

_ORDER = "|".join(
    (
        rf"(?:{_DO_NOT}|always|never) {_REMARK}",
        r"(?:avoid|prefer|stop \w+ing|only (?:use|ever|run|edit|touch|commit|change)|no more)\b",
        r"ask (?:me )?(?:before|first)\b",
        r"use \S+(?: \S+){0,5},? (?:not|instead of|rather than|for (?:all|every\w*))\b",
        r"keep (?:\w+ ){0,4}(?:short|small|simple|minimal|consistent|compatib\w+|in sync|up to date)\b",
        r"(?:remember (?:to|that)|(?:make|be) sure (?:to|you|we)|no need to|leave \S+(?: \S+){0,3} alone)\b",
    )
)

LIKELY = _either(
    rf"{_START}(?:{_ORDER})",
    r"\bplease (?:only )?use\b",
    r"\b(?:stick (?:to|with)|(?:better|best) (?:not to|to not|to avoid)|(?:can|could) (?:we|you) not"
    r"|let'?s not (?!worry))\b",
    r"\b(?:match|follow|respect|keep)(?: \w+){0,3} (?:style|conventions?|patterns?|guidelines|workflow)\b",
    r"\b(?:make sure|ensure|remember)\b.{0,80}\b(?:always|never|every time|each time|whenever|ask|before (?:you"
    r"|commit|push))",
    r"\b(?:should|must|shall)(?: always| never| not ever)\b|\b(?:we|you) must\b|\bmust not\b"
    r"|\byou should(?:n'?t| not)\b",
    r"\b(?:whenever|every time|each time|any time) you\b|^(?:before|after) (?:every|each|you|committing|pushing)\b",
    r"\b(?:i|we) (?:(?:generally|usually|always) (?:prefer|want|use)|prefer|never (?:want|use)"
    r"|don'?t (?:ever )?want (?:you|any))\b",
    r"\b(?:as a rule|rule of thumb|going forward|^in (?:the )?future)\b",
    r"\bi(?:'ve| have)? (?:already )?(?:told|asked) you\b|\bhow many times\b|\b(?:one|a) (?:\w+ ){1,2}at a time\b",
    r"\bbefore you \w|\bwait for (?:me|my)\b",
    r"\b(?:(?:the|our|my) (?:\w+ )?(?:rule|directive|principle|policy|convention) is)",
    r"\bi(?:'d| would) (?:prefer|rather)\b|\bwe (?:always|never|don'?t (?:want|use|do))\b|\bshould(?:n'?t"
    r"| not) be \w+(?:ed|ing)\b",
    r"^(?:and |also,? )?(?:all|every|any|each) (?:\S+ ){1,8}(?:should|must|needs? to|ha(?:s|ve) to)\b",
    r"^(?:please,? )?no (?!wait|problem|idea|thanks)\w+(?: \w+)?(?:s|ing)(?:$|[.,!]| please| in | or )",
    r"\b(?:reply|respond|answer|write|speak|talk)\b.{0,30}\bin (?:\w+ )?(?!finish|publish)\w{3,}(?:ish|ese|ench"
    r"|man|ian|ean)\b",
    r"\b(?:is|are) (?:off.limits|forbidden|not allowed)\b|^(?:important|remember)\W{0,2}[:,]",
    r"(?<!要)不要|不准|不許|不许|不得(?!不)|必须|必須|务必|務必|记住|記住|请用|請用|请使用|請使用|只能用|(?:^"
    r"|[，,])[别別](?![的人])",
    r"ないで(?!す)|必ず|禁止|지\s?마|말\s?것|항상|반드시",
    r"^non (?:usare|fare|toccare|modificare)\b|^(?:non )?\w+ (?:mai|sempre)\b",
    r"^(?:por favor,? )?(?:no (?:uses|hagas|toques|cambies|modifiques)|não (?:use|faça|altere|mexa)|evit[ae]|évite)\b",
    r"^(?:ne |n')\w+ pas\b|^bitte (?:nicht|keine?|nie)\b|^\w+ (?:bitte )?(?:immer|nie|keine)\b|^не \w+(?:й|йте"
    r"|и|ите)\b",
)

# No one of these makes a rule. A sentence that has enough of them, by weight, is suggested as one.
TRAITS = (
    # It says how things ought to be, or how the person likes them.
    (1.0, r"\b(?:should(?:n'?t)?|must(?:n't)?|shall|ha(?:s|ve) to|needs? to|supposed to|make sure|ensure)\b"),
    (
        1.0,
        r"\bi(?:'d| would)? (?:\w+ly )?(?:don'?t |do not )?(?:like|want|expect|suggest|hate)\b"
        r"(?! (?:it|that|this)\W*$)",
    ),
    (1.0, r"\b(?:we(?:'ll| will|'d| would| wouldn't| won't| just| only)|let'?s (?:use|call|keep|name|stay|go with))\b"),
    (1.0, rf"{_START}(?:use|keep|wait (?:for|until)|no \w+ \w+|do.not|only)\b|\b(?:goes|go|stays?|lives?) in(?:to)?\b"),
    # It reaches past the task in hand.
    (
        1.0,
        r"\b(?:each|every\w*|always|never|whenever|anything|at a time|as (?:we|you) go|as long as|in general"
        r"|typically|usually|normally|generally|by default|from (?:now|here)|conventions?|consistent\w*|universal"
        r"|standard|protocol|workflow|polic(?:y|ies)|source of \W?truth)\b",
    ),
    (1.0, r"\b(?:before|after|when|until|unless|as) (?:you|we|i|\w{3,}ing)\b|\bfirst,? (?:and )?then\b"),
    # It is about the way of working.
    (1.0, r"\b(?:my (?:review|approval|permission|go.ahead|name)|ask(?:ing)? (?:me|for)|(?:tell|show) me before)\b"),
    (0.5, r"\b(?:commit\w*|push\w*|review\w*|prs?|branch\w*|tests?|lint\w*|docs?|comments?|nam(?:es?|ing)|steps?)\b"),
    (0.5, r"\b(?:instead|rather than|not|no|without|only|all|any|exactly|please)\b|n't\b"),
    (
        2.0,
        r"\btoo? (?:much detail|verbose|chatty|wordy|long.winded)|\b(?:simpler|shorter|smaller|terser|briefer) \w+"
        r"|\b(?:concise|succinct|verbos\w+|cognitive load|slow(?:ly| down)|bullets?|spelling|tone|jargon)\b",
    ),
    # It reports, guesses, or points at one thing.
    (-1.0, r"\b(?:should|must) (?:have (?:been|\w+ed)|be (?:able|fine|ok|okay|good|there|enough)|work|see|fix|now)\b"),
    (-1.0, r"\b(?:was|were|did|didn't|got|seems?|looks|maybe|probably|wonder\w*|not sure|errors?|fail\w+|bugs?)\b"),
    # It muses, or asks for a piece of work.
    (-0.5, r"\bi (?:think|guess|assume|mean|believe)\b|\bthinking\b|\bideally\b|\bif possible\b|\bwould (?:be|make)\b"),
    (
        -0.5,
        r"^\W*(?:\w+,? )?(?:can|could) (?:you|we)\b"
        r"|\b(?:like|want|need) to (?:add|make|see|update|change|modify|fix)\b",
    ),
    (-0.5, r"^\W*(?:\w+,? )?(?:this|that|it|there)\b|\b(?:now|here|again|still)\b|https?:|#\d"),
)
SUGGESTED, GIVEN_BACK = 2.0, 2.5

# Away from its moment, nobody knows what such a sentence is about.
POINTS = (
    r"\b(?:those|these|them|that|this|it)(?: \w+)?(?: ones?)?\W*$|^\W*(?:\w+,? )?(?:it|that|this|they|all of them)\b"
)

# A question is a rule only when it is a polite order.
ASKED = _either(r"\b(?:can|could|would|will) (?:we|you) (?:please )?(?:not|always|never|stop|avoid|stick|make sure)\b")

FOR_NOW = _either(
    r"\b(?:for now|this time|yet|right now|for the moment|today|this once?|this one)\b|, (?:but )?just\b",
    r"\bjust (?:tell|explain|answer|show|list|look|read|report|describe|analy[sz]e|investigate|plan|review|give)\b",
    # To hold off the work itself is meant until the work is ordered.
    rf"{_DO_NOT} (?:(?:make|do|write) (?:any )?(?:\w+ )?(?:changes?|edits?|code)|(?:do|change|edit|fix|modify|touch"
    r"|implement|code) anything)\W*$",
    r"暂时|暫時|这次|這次|先不要|先别|今回|今は|이번|일단|por ahora|por enquanto|pour l'instant|vorerst|пока",
)

FORBIDS = _either(
    r"\b(?:not|never|no|dont|avoid|stop|nunca|jamás|não|jamais|pas|nie|niemals|nicht|keine?|не)\b|'t\b",
    r"不|别|別|禁|ない|지\s?마|말\s?것",
)

ALLOWS = _either(
    r"\b(?:you (?:can|may)|you'?re (?:free|allowed) to|feel free to|it'?s (?:now )?(?:ok|okay|fine|safe) to)\b",
    r"\b(?:ya puedes|já pode|tu peux|du (?:darfst|kannst)|теперь можно)\b|可以.{0,30}了|现在可以|現在可以"
    r"|ても(?:いい|良い)|도\s?(?:돼|됩)",
)

# The words that give, lift or take back an order, and say nothing of its subject.
WORDING = _either(
    r"\b(?:forget|ignore|scrap|scratch|disregard|never mind|rules?|said|restriction|earlier|feel free|allowed|fine|safe"
    r"|longer|anymore|applies|avoid|dont|nunca|siempre|puedes|jamais|toujours|niemals|immer|никогда|всегда"
    r"|теперь|можно)\b",
    r"永[远遠]|不要|不用再|不必再|以[后後]|[现現]在|可以|必[须須]|禁止|取消|规则|規則|了|絶対に|必ず|ください"
    r"|절대|항상",
)

RETRACTS = _either(
    r"\b(?:forget|ignore|drop|scrap|scratch|disregard|lift|never mind)\b.{0,40}\b(?:rule|what i said|restriction)\b",
    r"\b(?:no longer (?:need|have) to|no longer applies)\b|\b(?:don'?t (?:need|have) to|no need to)\b.{0,80}any ?more",
    r"不用再|不必再|取消.{0,20}(?:规则|規則)|もう.{0,30}なくて(?:も)?いい",
)
