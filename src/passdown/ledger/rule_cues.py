"""How a standing instruction is worded, and how one is taken back. Each pattern is tried on one folded sentence."""

from passdown.ledger.cues import FOREIGN, Cue, Cues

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

_DONT = "do don dont"

CLEAR = Cues(
    Cue("always never", rf"(?:^|[,;:] |\b(?:please|remember to|sure to|sure you) )\W{{0,3}}(?:always|never) {_REMARK}"),
    Cue(_DONT, rf"^\W{{0,3}}(?:(?:and|but|also|please|no|ok),? )*{_DO_NOT} {_REMARK}.{{0,80}}{_LASTING}"),
    Cue("do", rf"[,;:] (?:please )?do not {_REMARK}.{{0,80}}{_LASTING}"),
    Cue("now here forward", r"\bfrom (?:now|here) on(?:wards?)?\b|^going forward\b"),
    Cue("rest", r"\bfor the rest of (?:this|the) (?:session|project|conversation)\b"),
    Cue("always never must", r"\byou(?: must| should|'re to| are to) (?:always|never)\b|\byou must not\b"),
    Cue("circumstances", r"\bunder no circumstances\b"),
    Cue("rule rules", r"^\W{0,3}(?:(?:new|ground|house|one|general) )?rules?\W{0,2}:"),
    Cue(
        FOREIGN,
        r"(?:以后|以後|今后|今後)(?:都|请|請|不要|别|別|一律|每次|[，,])|从现在|從現在"
        r"|(?:永远|永遠|绝对|絕對|千万|千萬)(?:不|别|別)"
        r"|(?:^|[，,：:请請])(?:始终|始終|一律|总是|總是|禁止|严禁|嚴禁|每次.{0,20}都要)"
        r"|今後は|これからは|(?:必ず|常に|毎回|絶対に|決して).{0,60}(?:ください|こと|ないで|して|って)[。！]?$"
        r"|앞으로는?\s|(?:항상|절대|반드시).{0,60}(?:세요|마|줘|것|라)[.!]?$",
    ),
    Cue(
        f"{FOREIGN} ahora agora ora ab nun",
        r"\b(?:a partir de (?:ahora|agora)|de ahora en adelante|de agora em diante|désormais|dorénavant|d'ora in poi"
        r"|à partir de maintenant|ab (?:jetzt|sofort)|von nun an|отныне|впредь|с этого момента)\b",
    ),
    Cue(
        f"{FOREIGN} nunca siempre sempre niemals immer jamais toujours",
        r"^(?:por favor,? |bitte |пожалуйста,? )?(?:nunca|jamás|siempre|sempre|niemals|immer(?! noch)|никогда не"
        r"|всегда) \w|^ne \w+ jamais\b|^\w+ (?:toujours|niemals)\b",
    ),
)

# An order on how to work, which may have been meant only once.
LIKELY = Cues(
    Cue(f"{_DONT} always never", rf"{_START}(?:{_DO_NOT}|do-not|always|never) {_REMARK}"),
    Cue("avoid prefer stop more", rf"(?:{_START}|\btry to )(?:avoid|prefer|stop \w+ing|no more)\b"),
    Cue("only", rf"{_START}only (?:use|ever|run|edit|touch|commit|change)\b"),
    Cue("ask check", rf"(?:{_START}|\btime,? )(?:ask|check with) (?:me )?(?:before|first)\b"),
    Cue("use", rf"{_START}use \S+(?: \S+){{0,5}},? (?:not|instead of|rather than|for (?:all|every\w*))\b"),
    Cue("use", r"\bplease (?:only )?use\b"),
    Cue(
        "keep",
        rf"{_START}keep (?:\w+ ){{0,4}}(?:short|small|simple|minimal|consistent|compatib\w+|in sync|up to date)\b",
    ),
    Cue("remember sure need", rf"{_START}(?:remember (?:to|that|we)|(?:make|be) sure (?:to|you|we)|no need to)\b"),
    Cue("alone", rf"{_START}leave \S+(?: \S+){{0,3}} alone\b"),
    Cue("stick better best", r"\b(?:stick (?:to|with)|(?:better|best) (?:not to|to not|to avoid))\b"),
    Cue("not", r"\b(?:(?:can|could) (?:we|you) not|let'?s not (?!worry))\b"),
    Cue(
        "match follow respect keep",
        r"\b(?:match|follow|respect|keep)(?: \w+){0,3} (?:style|conventions?|patterns?|guidelines|workflow)\b",
    ),
    Cue(
        "sure ensure remember",
        r"\b(?:make sure|ensure|remember)\b.{0,80}\b(?:always|never|every time|each time|whenever|ask"
        r"|before (?:you|commit|push))",
    ),
    Cue(
        "should shouldn shouldnt must shall",
        r"\b(?:should|must|shall)(?: always| never| not ever)\b|\b(?:we|you) must\b|\bmust (?:not|stay|remain)\b"
        r"|\byou should(?:n'?t| not)\b|\bshould(?:n'?t| not) be \w+(?:ed|ing)\b",
    ),
    Cue("whenever time", r"\b(?:whenever|every time|each time|any time) you\b|^(?:whenever|next time)\b|\bat a time\b"),
    Cue(
        "before after",
        r"^(?:before|after) (?:you|committing|pushing)\b|\bbefore you \w|\b(?:before|after) (?:each|every)\b",
    ),
    Cue(
        "prefer want use rather hate always never do don dont",
        r"\b(?:i|we) (?:(?:generally|usually|always) (?:prefer|want|use)|prefer|hate|never (?:want|use)"
        r"|don'?t (?:ever )?want (?:you|any))\b|\bi(?:'d| would) (?:prefer|rather)\b"
        r"|\bwe (?:always|never|don'?t (?:want|use|do|care))\b",
    ),
    Cue("rule forward future", r"\b(?:as a rule|rule of thumb|going forward|^in (?:the )?future)\b"),
    Cue(
        "rule directive principle policy convention",
        r"\b(?:the|our|my) (?:\w+ )?(?:rule|directive|principle|policy|convention) is",
    ),
    Cue(
        "told asked said times",
        r"\bi(?:'ve| have)? (?:already )?(?:told|asked) you\b|^i said,? (?:no|don|to)|\bmany times\b",
    ),
    Cue("wait myself", r"\bwait for (?:me|my)\b|\bi(?:'ll| will) .{1,40}\bmyself\b"),
    Cue(
        "all every any each",
        r"^(?:and |also,? )?(?:all|every|any|each) (?:\S+ ){1,8}(?:should|must|needs? to|ha(?:s|ve) to)\b",
    ),
    Cue("no", r"^(?:please,? )?no (?!wait|problem|idea|thanks)\w+(?: \w+)?(?:s|ing)(?:$|[.,!]| please| in | or )"),
    Cue(
        "reply respond answer write speak talk",
        r"\b(?:reply|respond|answer|write|speak|talk)\b.{0,30}\bin (?:\w+ )?(?!finish|publish)\w{3,}"
        r"(?:ish|ese|ench|man|ian|ean)\b",
    ),
    Cue("limits forbidden allowed", r"(?:\bis|\bare|'re) (?:off.limits|forbidden|not allowed)\b"),
    Cue("important remember mind", r"^(?:important|remember)\W{0,2}[:,]|^(?:please )?(?:keep|bear) in mind\b"),
    Cue("be", rf"{_START}be (?:more |less |very )?(?:brief|concise|terse|honest|direct|critical|careful|verbose)\b"),
    Cue(
        FOREIGN,
        r"(?<!要)不要|不准|不許|不许|不得(?!不)|必须|必須|务必|務必|记住|記住|请用|請用|请使用|請使用|只能用"
        r"|(?:^|[，,])[别別](?![的人])|ないで(?!す)|必ず|禁止|지\s?마|말\s?것|항상|반드시|^не \w+(?:й|йте|и|ите)\b",
    ),
    Cue(
        f"{FOREIGN} uses hagas toques cambies modifiques evita evite pas bitte immer nie keine non mai sempre",
        r"^(?:por favor,? )?(?:no (?:uses|hagas|toques|cambies|modifiques)|não (?:use|faça|altere|mexa)|evit[ae]"
        r"|évite)\b|^(?:ne |n')\w+ pas\b|^bitte (?:nicht|keine?|nie)\b|^\w+ (?:bitte )?(?:immer|nie|keine)\b"
        r"|^non (?:usare|fare|toccare|modificare)\b|^(?:non )?\w+ (?:mai|sempre)\b",
    ),
)

# No one of these makes a rule. A sentence that has enough of them, by weight, is suggested as one.
TRAITS = Cues(
    # It says how things ought to be, or how the person likes them.
    Cue(
        "should shouldn shouldnt must mustn shall has have need needs supposed sure ensure",
        r"\b(?:should(?:n'?t)?|must(?:n't)?|shall|ha(?:s|ve) to|needs? to|supposed to|make sure|ensure)\b",
    ),
    Cue(
        "like want expect suggest",
        r"\bi(?:'d| would)? (?:\w+ly )?(?:don'?t |do not )?(?:like|want|expect|suggest)\b(?! (?:it|that|this)\W*$)",
    ),
    Cue(
        "we let lets",
        r"\b(?:we(?:'ll| will|'d| would| wouldn't| won't| just| only)|let'?s (?:use|call|keep|name|stay|go with))\b",
    ),
    Cue("use keep wait no only follow", rf"{_START}(?:use|keep|wait (?:for|until)|no \w+(?: \w+|$)|only|follow)\b"),
    Cue("go goes stay stays live lives", r"\b(?:goes|go|stays?|lives?) in(?:to)?\b"),
    # It reaches past the task in hand.
    Cue(
        "each every everything everytime everywhere always never whenever anything per go long general typically "
        "usually normally generally default convention conventions consistent consistently standard protocol workflow "
        "policy truth",
        r"\b(?:each|every(?:thing|time|where)?|always|never|whenever|anything|one \w+ per|as (?:we|you) go"
        r"|as long as|in general|typically|usually|normally|generally|by default|conventions?|consistent(?:ly)?"
        r"|standard|protocol|workflow|policy|source of \W?truth)\b",
    ),
    Cue(
        "before after when until unless as first",
        r"\b(?:before|after|when|until|unless|as) (?:you|we|i|\w{3,}ing)\b|\bfirst,? (?:and )?then\b",
    ),
    Cue("with for", r"^(?!what|how|why)\w+ .{0,40}\b(?:with|for) (?:every|each)\w*\b"),
    Cue(
        "use uses project repo codebase",
        r"\b(?:we|(?:this|the|our) (?:project|repo|codebase|team)) uses?\b|^in (?:this|our) (?:project|repo"
        r"|codebase)\b",
        2,
    ),
    # It is about the way of working.
    Cue(
        "my ask asking before",
        r"\b(?:my (?:review|approval|permission|go.ahead|name)|ask(?:ing)? (?:me|for)|(?:tell|show) me before)\b",
    ),
    Cue("ask tell", r"\bi (?:didn'?t|did not|never) (?:ask|tell) you\b", 3),
    Cue(
        "commit commits committing push pushing review reviews pr prs branch branches test tests lint linting doc docs "
        "comment comments name names naming step steps",
        r"\b(?:commit(?:s|ting)?|push(?:ing)?|reviews?|prs?|branch(?:es)?|tests?|lint(?:ing)?|docs?|comments?"
        r"|nam(?:es?|ing)|steps?)\b",
        0.5,
    ),
    Cue(
        "instead rather not no without only all any exactly please t",
        r"\b(?:instead|rather than|not|no|without|only|all|any|exactly|please)\b|n't\b",
        0.5,
    ),
    Cue(
        "detail verbose chatty wordy simpler shorter smaller terser concise succinct verbosity load slow slowly bullet "
        "bullets spelling tone jargon tdd backward backwards",
        r"\btoo? (?:much detail|chatty|wordy)|\b(?:simpler|shorter|smaller|terser) \w|\b(?:concise|succinct|verbose"
        r"|verbosity|cognitive load|slow(?:ly| down)|bullets?|spelling|tone|jargon|tdd|backwards? compat\w*)\b",
        2,
    ),
)
SUGGESTED, GIVEN_BACK = 2.0, 2.5

# These take weight away. Each is tried on every sentence that has come this far.
DOUBTS = (
    # It reports, guesses, or points at one thing.
    (1.0, r"\b(?:should|must) (?:have (?:been|\w+ed)|be (?:able|fine|ok|okay|good|there|enough)|work|see|fix|now)\b"),
    (1.0, r"\b(?:was|were|did|didn't|got|seems?|looks|maybe|probably|wonder\w*|not sure|errors?|fail\w+|bugs?)\b"),
    (0.5, r"^\W*(?:\w+,? )?(?:this|that|it|there)\b(?! (?:project|repo))|\b(?:now|again|still)\b|https?:|#\d"),
    # It muses, or asks for a piece of work.
    (0.5, r"\bi (?:think|guess|assume|mean|believe)\b|\bthinking\b|\bideally\b|\bif possible\b|\bwould (?:be|make)\b"),
    (0.5, r"^\W*(?:\w+,? )?(?:can|could) (?:you|we)\b|\b(?:like|want|need) to (?:add|make|see|update|change|fix)\b"),
)

# Away from its moment, nobody knows what such a sentence is about.
POINTS = (
    r"\b(?:those|these|them|that|this|it)(?: \w+)?(?: ones?)?\W*$|^\W*(?:\w+,? )?(?:it|that|this|they|all of them)\b"
    r"|(?<!from )\bnow\b|\b(?:they|it)(?: are| is|'re|'s) .{0,80}\bbut do"
)

# A rule that says only what is not enough, a sentence that completes the rule before it, and a rule with no object.
HALF = r"(?:\bnot|n'?t|never) (?:just|only|merely|simply) (?!.*(?:[,;:—–]|\b(?:but|instead|without)\b))"
COMPLETES = (
    r"(?:instead|rather|unless|except|otherwise|only (?:if|when)|if you (?:must|have to|do,)|the (?:only )?exception"
    r"|that (?:is,|means)|but (?:only|not|you (?:can|may)))\b|[^.]{1,120} instead\W*$|除非|而是|ただし|代わりに|대신"
)
UNNAMED = (
    r"^\W*(?:\w+,? ){0,2}(?:always|never|not|don'?t)(?: ever)? \w+ (?:it|them|that|this|those)"
    r"(?: again|\W*$| by | without )"
)

# A question is a rule only when it is a polite order.
ASKED = r"\b(?:can|could|would|will) (?:we|you) (?:please )?(?:not|always|never|stop|avoid|stick|make sure)\b"

FOR_NOW = (
    r"\b(?:for now|this time|yet|right now|for the moment|today|this once?|this one)\b|, (?:but )?just\b"
    r"|(?<!not )(?<!n't )(?<!never )"
    r"\bjust (?:tell|explain|answer|show|list|look|read|report|describe|analy[sz]e|investigate|plan|review|give)\b"
    # To hold off the work itself is meant until the work is ordered.
    rf"|{_DO_NOT} (?:(?:make|do|write) (?:any )?(?:\w+ )?(?:changes?|edits?|code)|(?:do|change|edit|fix|modify|touch"
    r"|implement|code) anything)\W*$"
    r"|暂时|暫時|这次|這次|先不要|先别|今回|今は|이번|일단|por ahora|por enquanto|pour l'instant|vorerst|\bпока\b"
)

FORBIDS = (
    r"\b(?:not|never|no|dont|avoid|stop|nunca|jamás|não|jamais|pas|nie|niemals|nicht|keine?|не)\b|'t\b"
    r"|不|别|別|禁|ない|지\s?마|말\s?것"
)

ALLOWS = Cues(
    Cue(
        "can may free allowed ok okay fine safe",
        r"\b(?:you (?:can|may)|you'?re (?:free|allowed) to|feel free to|it'?s (?:now )?(?:ok|okay|fine|safe) to)\b",
    ),
    Cue(
        f"{FOREIGN} puedes peux darfst kannst",
        r"\b(?:ya puedes|já pode|tu peux|du (?:darfst|kannst)|теперь можно)\b|可以.{0,30}了|现在可以|現在可以"
        r"|ても(?:いい|良い)|도\s?(?:돼|됩)",
    ),
)

# The words that give, lift or take back an order, and say nothing of its subject.
WORDING = (
    r"\b(?:forget|ignore|scrap|scratch|disregard|never mind|rules?|said|restriction|earlier|feel free|allowed|fine|safe"
    r"|longer|anymore|applies|avoid|dont|nunca|siempre|puedes|jamais|toujours|niemals|immer|никогда|всегда"
    r"|теперь|можно)\b|永[远遠]|不要|不用再|不必再|以[后後]|[现現]在|可以|必[须須]|禁止|取消|规则|規則|了|絶対に|必ず"
    r"|ください|절대|항상"
)

RETRACTS = Cues(
    Cue(
        "rule said restriction",
        r"\b(?:forget|ignore|drop|scrap|scratch|disregard|lift|never mind)\b.{0,40}\b(?:rule|what i said"
        r"|restriction)\b",
    ),
    Cue(
        "longer more anymore",
        r"\b(?:no longer (?:need|have) to|no longer applies)\b|\b(?:don'?t (?:need|have) to"
        r"|no need to)\b.{0,80}any ?more",
    ),
    Cue(FOREIGN, r"不用再|不必再|取消.{0,20}(?:规则|規則)|もう.{0,30}なくて(?:も)?いい"),
)
