"""The words by which a request shows its kind. Patterns are for folded text, and are compiled when first used."""

from passdown.text.words import terms


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NUDGES = _set(
    """ok okay let s lets please pls continue carry keep going on resume again retry try thanks thank you txs hi hello
    great good then and now where left off from 继续 請繼續 请继续 繼續 続けて 続けてください 계속 谢谢 weiter
    continua continúa continuar continuez продолжай"""
)
ASSENTS = NUDGES | _set(
    """y yes yeah yea yep yup sure lgtm lg sg agree agreed approve approved perfect sounds looks go ahead for it proceed
    do that this so them fix apply with kick to me fine 好 好的 可以 是 是的 行 はい お願いします
    네 응 좋아 좋아요 si sí sim oui ja да vale dale"""
)
# What follows a slash command to work the command itself.
CONTROLS = _set("on off clear stop start cancel reset none status pause resume list help enable disable show")
URGING = terms("continue keep carry resume finished until")
CHORES = terms(
    "commit committed push pull raise open create draft branch changes merge rebase amend main origin remote github git"
    " stage files work 提交 推送 コミット プッシュ 커밋"
)

ORDERS = (
    r"(?:^|[,:;] |\b(?:now|next|then|and|also|just|ok|okay) )"
    r"(?:add|adjust|apply|build|change|check|clean|clear|close|convert|create|debug|delete|deploy|design|document|drop"
    r"|ensure|export|extract|find|finish|fix|handle|implement|improve|install|investigate|keep|make|merge|migrate"
    r"|modify|move|port|rebuild|refactor|remove|rename|replace|resolve|revert|review|rewrite|run|set|split|store"
    r"|support|switch|test|translate|undo|update|upgrade|use|verify|wire|work on|write"
    r"|proceed with) (?!is |are |was |fail)"
    r"|\b(?:(?:can|could|would) (?:you|we)|let'?s|please|i(?:'d| would) like|i (?:want|need)|we (?:need|should)"
    r"|should(?:n'?t)? we|how about|help me|por favor|bitte|peux-tu)\b"
    r"|请|請|帮|幫|实现|實作|修复|添加|ください|してほしい|해\s?줘|주세요"
)
ASKS_TO_BE_TOLD = (
    r"^(?:(?:so|and|but|ok|hmm|also),? )?(?:why|what|where|who|which|how(?! about)|is|are|does|did|explain|describe)\b"
    r"|^(?:(?:please|just|can you|could you) )*(?:tell|show) me\b|\b(?:just|only) (?:tell me|explain|answer)\b"
)
CANCELS = (
    r"(?:(?:no|ok|okay|actually|wait|hmm|sorry|oh|right|please|let'?s)\W{1,3})*"
    r"(?:(?:scrap|scratch|forget|cancel|abandon|ditch|ignore|disregard)"
    r" (?:that|this|it|all|about|everything|the|what|my)"
    r"|(?:drop|skip|leave|revert|undo) (?:that|this|it|all|everything)|never ?mind|start (?:over|again)|stop(?:$|[.,!])"
    r"|stop work|change of plans?|on second thoughts?|i(?:'ve)? changed my mind|new (?:task|topic|feature|plan)"
    r"|next (?:task|up|thing)|moving on|switching|different (?:topic|thing|task)|something (?:else|different)"
    r"|vergiss|olvida|oublie|esquece|забудь)\b|.{0,6}(?:算了|不用了|下一个任务|新任务|换个|やっぱり|次のタスク|취소)"
)
AMENDS = (
    r"^(?:(?:ok|okay|hmm|let'?s|please|just),? )*(?:use|go with|change (?:it|that)|make (?:it|them|that) an?)\b|"
    r"^(?:no|nope|wait|actually)\b|\b(?:instead|rather|after all|no longer|any ?more|bad idea|wrong approach|revert"
    r"|undo|roll back|go back|switch (?:it |that |over )?to|replace|get rid of"
    r"|(?:don'?t|do not|not) (?:want|need|use|do|go)"
    r"|stattdessen|en (?:vez|lugar) de|plutôt|вместо)\b|, not \w|改用|改成|不要|代わりに|대신"
)
RESTRAINS = r"\b(?:don'?t|do not|without \w+ing any\w*|no (?:changes|edits|code)|not yet|read.only)\b|不要|先别|ないで"
WAIVES = (
    r"\b(?:skip|drop|(?<!t )forget|leave out|no need"
    r"|(?:don'?t|do not)(?! forget)|never mind|already|myself)\b|不用|不要|跳过"
)
# A question that a yes does not settle.
OPEN_QUESTION = r"\bor\b|还是|還是|^(?:wh|how)"
ADDS = r"(?:(?:oh|ok|let'?s|please),? )?(?:also|and|plus|btw|by the way|one more thing)\b|另外|还有|還有|あと"
POINTS_BACK = r"\b(?:it|this|that|these|those|them|again|the rest)\b"
AGREES = (
    r"(?:yes|yeah|yep|yup|sure|sg|lgtm|sounds good|approved|agreed)(?:[.,!]| let'?s| please)|好的?[，。]|はい[、。]"
)
HEDGES = r"\b(?:but|not?|later|leave|first|skip|only|wait)\b|n't\b|但|不|でも"
CHOOSES = (
    r"(?:(?:yes|yeah|ok|okay|let'?s|please|i think|go with|go for|try|do|use|take),? )*"
    r"(?:(?:option|approach) ([1-9a-e])|([1-9]))(?:\W{0,2}$|\. (?!.*\b\d\b)| please)"
)
INFORMS = (
    r"(?:(?:oh|also|and|btw|just|ok),? )*(?:fyi|fwiw|for (?:your )?(?:reference|information|info|context)|heads.up"
    r"|in case (?:you|it|that)|so you (?:know|have))\b|供参考|供參考|ご?参考まで|참고로"
)
# How a long message shows that it reports on work, or answers questions, and how a later one goes on with it.
HANDS_OVER = (
    r"\b(?:(?:previous|last|prior|other|another|earlier) (?:session|agent|conversation|chat)|end.state|hand.?off"
    r"|status (?:report|update):|where (?:we|things|i) (?:left off|stand|stood))"
)
STATUS = r"[✅✓✔☑]|\((?:done|merged)\)|\b(?=[a-f]{0,6}\d)[0-9a-f]{7}\b|#\d|^\W*(?:done|\w{3,20}ed)\b"
ANSWERS = r"\W*1[.):] ?(?:yes|yeah|yep|yup|no|nope|ok|okay|sure|agreed?|correct)\b"
GOES_ON = (
    r"\b(?:requirements?|spec(?:ification)?|(?:item|point|step|number|part)s? #?\d{1,2}"
    r"|the (?:rest|remaining|next (?:one|item|step)))\b"
)
REMAINS = r"(?<!no )(?<!nothing )\b(?:remain(?:s|ing)?|still (?:to do|open)|left to do|next (?:up|is|are))\b"
