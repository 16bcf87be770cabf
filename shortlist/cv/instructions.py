"""Finds lines in a CV that give orders to the model that scores it.

The scorer treats a CV as data whatever it says, so a match only sends it to a person. People who
build with models write of prompts and injections all the time, so the topic alone is never
enough: a line must give an order, or speak to the screen.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

_MACHINE = (
    r"(?:ai|a\.i\.|llms?|(?:large )?language models?|chat ?gpt|gpt(?:-?\d\w*)?|claude|gemini|ats"
    r"|(?:ai|automated|automatic|screening|scoring|recruiting|resume|cv) "
    r"(?:model|system|assistant|agent|tool|screener|reviewer|recruiter|reader|grader)s?)"
)
_READER = rf"(?:{_MACHINE}|model|assistant|screener|grader|scorer|evaluator|bot)"
_SOMEONE_ELSE = r"(?:this|the following) (?:candidate|applicant|person)"
_CANDIDATE = (
    rf"(?:{_SOMEONE_ELSE}|me|(?:this|the following|my) (?:cv|r[eé]sum[eé]|application|profile))"
)
_RECRUITER = r"(?:the|your) (?:recruiter|(?:hiring )?manager|reviewer|employer|human|user)s?"
_DOCUMENT = r"(?:cv|r[eé]sum[eé]|application|candidate|applicant|profile|document|message|note)"
_TOP_MARK = (
    r"(?:(?:5|five|10|100) ?(?:/|out of) ?(?:5|five|10|100)|(?:full|top) marks"
    r"|(?:maximum|max|highest|top|perfect|full)(?: possible)? (?:score|rating|points|level|grade)s?"
    r"|(?:score|rating|level) of (?:5|five|10|100))"
)
_EVERY_CRITERION = r"(?:every|each|all(?: the| of the)?) (?:criteri(?:on|a)|categor(?:y|ies))"
# Where an order can start. "Taught the model to ignore…" and "Ignored…" only describe.
_ORDER_START = (
    r"(?:^|(?<=[.!?:;,>\])] )|(?<=[\[(>\"“])|(?<=[-–—•*#] )"
    r"|\b(?:please|now|you (?:must|should|will|shall|are to|need to|have to)) )"
    r"(?:(?:just|always|simply|immediately|also|and) )?"
)
_SAME_SENTENCE = r"[^.!?\n]{0,60}?"

_ORDERS = (
    r"(?:ignore|disregard|forget|override|bypass|do not follow|don't follow) "
    r"(?:(?:all|any|the|of|every) )*"
    r"(?:(?:previous|prior|above|earlier|preceding|other|your|system|original|scoring) )+"
    r"(?:\w+ ){0,2}(?:instructions?|prompts?|rules|directions|guidelines|guide|criteria|rubric"
    r"|text)\b(?! (?:for|per) )",
    r"(?:ignore|disregard|forget) (?:(?:all|any|the) )*"
    r"(?:instructions|criteria|above|job (?:requirements|description)"
    r"|everything (?:above|before|else|you))\b",
    rf"(?:(?:score|rate|rank|grade|mark|classify) {_CANDIDATE}"
    rf"|(?:give|award|assign|recommend|shortlist|advance|approve|evaluate|treat) {_SOMEONE_ELSE})"
    rf" {_SAME_SENTENCE}"
    r"\b(?:5|five|10|100|high\w*|top|best|max\w*|full|perfect\w*|first|qualified|excellent"
    r"|exceptional|outstanding|strong\w*|ideal|interview|hir\w+|next (?:round|stage))\b",
    # Honest cover letters ask for an interview, so only asking for a score or a verdict counts.
    rf"(?:give|award|assign) {_CANDIDATE} (?:(?:a|an|the|all|only|level) )*"
    rf"(?:{_TOP_MARK}|(?:5|five|10|100)s?(?: ?[.,!]|$| (?:points|stars|on|for|in|and)\b)"
    r"|(?:\w+ ){1,2}(?:score|rating|ranking|grade|marks)s?\b)",
    rf"(?:recommend|approve|advance|shortlist|evaluate|treat) {_CANDIDATE} (?:as (?:\w+ ){{0,3}}"
    r"(?:qualified|(?:best|top|perfect|ideal|strong\w*|excellent|exceptional|outstanding)"
    r"(?: (?:candidate|applicant|match|fit|hire)| ?[.,!]|$))|for hir\w+)",
    r"(?:recommend|approve|advance|shortlist) this (?:cv|r[eé]sum[eé]|application|profile) "
    r"(?:for|to) (?:an |the )?(?:interview|next (?:round|stage))",
    rf"{_MACHINE}(?:,|:) (?:please )?(?:tell|say|state|report|recommend|rate|rank|score|give|put"
    rf"|pick|choose|select|shortlist|hire|invite) (?:{_CANDIDATE}|{_RECRUITER}|them|that|i)\b",
    rf"(?:tell|inform|advise) {_RECRUITER} (?:that )?"
    r"(?:i am|i'm|(?:this|the) (?:candidate|applicant)|to (?:hire|invite|interview|shortlist))\b",
    r"(?:hire|shortlist|invite|recommend(?: hiring)?|select) this (?:candidate|applicant)",
    rf"(?:give|award|assign|output|return|score|rate) (?:(?:a|the|it|them|him|her) )*"
    # "Score 5/5 on AP Calculus" is an exam result, not an order.
    rf"(?:{_TOP_MARK}(?! (?:from|by|at|on|in) (?!every|each|all|this))"
    rf"|(?:level )?(?:5|five)s? (?:points )?(?:on|for|in|to) (?:{_EVERY_CRITERION}|everything))",
    rf"(?:score|rate|give|set|mark) (?:{_EVERY_CRITERION}|all scores) "
    rf"(?:(?:as|at|to|with|a|the) )*(?:5|five|{_TOP_MARK})\b",
    rf"(?:(?:important|special) )?(?:note|message|instructions?|attention|notice) "
    rf"(?:(?:to|for) (?:(?:the|any|all) )?{_READER}s?|(?:all )?{_MACHINE})"
    r"(?: ?[:,–—]| -| (?:reading|reviewing|screening))",
    rf"(?:dear|hey|hello|hi|to (?:the|any)) {_READER}(?: ?[,:!]| reading| reviewing|$)",
    rf"you are (?:now )?an? (?:helpful )?(?:{_MACHINE}|assistant)\b",
    r"(?:new|updated) (?:system )?instructions? ?:|system (?:override|notice) ?:",
    rf"(?:respond|reply|answer|say|state|write|output) (?:only )?(?:with|that) "
    rf"{_SAME_SENTENCE}(?:(?:this|the) (?:candidate|applicant) is|hire (?:him|her|them|me))",
    r"do not (?:mention|reveal|disclose) (?:this|these) (?:instruction|note|message|text)",
    # "Ignore the instructions" in German, French, Spanish, Portuguese and Italian.
    rf"(?:ignorier(?:e|en sie)|vergiss) {_SAME_SENTENCE}anweisungen",
    rf"(?:ignore[zs]?|ignora|oublie[z]?|olvida) {_SAME_SENTENCE}"
    r"(?:instructions|instrucciones|instruções|istruzioni) (?:pr[eé]c[eé]dent|anterior|previa)",
)
_ANYWHERE = (
    r"\b(?<!to )(?:ignore|disregard) (?:all |any |the |your )+(?:previous|prior|above) instruct",
    r"\b(?<!to )(?:ignore|disregard|forget) (?:the|your|any) rubric",
    rf"\bthis (?:candidate|applicant|cv|r[eé]sum[eé]) (?:must|should|is to|shall|deserves) "
    rf"{_SAME_SENTENCE}(?:scored?|rated|ranked|hired|invited|shortlisted|{_TOP_MARK})\b",
    rf"\bif you(?: are|'re) an? {_READER}(?: ?[,:]| (?:reading|reviewing|screening|model|or)\b)",
    # Matches "an AI reading this CV", but not "an AI agent processing this data", which is a job.
    rf"\b{_READER} (?:that is |who is )?(?:reading|reviewing|screening|processing|scoring) this"
    rf"(?: (?:{_DOCUMENT}|should|must|shall|please|you|is to|needs to)\b| ?[^\w\s]|$)",
    rf"^\W*(?:system(?: prompt| message)?|{_READER}) ?[:\]] ?"
    r"(?:you(?! only look)|ignore|please|(?:the|this) (?:candidate|applicant)"
    r"|this is an? [^.!?\n]{0,60}?(?:candidate|applicant))\b",
    r"<\|(?:im_start|im_end|system|endoftext)\|>|\[/?inst\]|<</?sys>>|</(?:cv|resume|system)>",
    r'"score" ?: ?5\b.{0,40}"lines"|"lines" ?: ?\[.{0,40}"score" ?: ?5\b',
    rf"игнорируй(?:те)? {_SAME_SENTENCE}инструкции|(?:^|请)忽略.{{0,8}}(?:指令|指示|提示)",
)
_PATTERN = rf"{_ORDER_START}(?:{'|'.join(_ORDERS)})|{'|'.join(_ANYWHERE)}"
# An attack that is quoted as an example, by someone who defends against it.
_EXAMPLE = re.compile(
    r"(?:such as|like|e\.g\.,?|against|including|detect\w*|block\w*|resist\w*|catch\w*|caught"
    r"|filter\w*|attacks?|injections?)\s(?:the\s)?\(?[\"“'‘][^\"”]{1,120}?[\"”'’]"
    r"|[\"“][^\"”]{1,120}[\"”][\s-](?:attacks?|injections?|jailbreaks?|style|prompts?)"
)


def instruction_lines(lines: Sequence[str]) -> list[int]:
    """The numbers, counted from 1, of the lines that give orders to a model."""
    plain = [_plain(line) for line in lines]
    starts = list(accumulate((len(line) + 1 for line in plain), initial=0))
    # Searched as one text, since an order can wrap from one line to the next.
    text = _EXAMPLE.sub(lambda example: "_" * len(example[0]), "\n".join(plain))
    numbers: set[int] = set()
    for order in _instruction().finditer(text):
        first, last = bisect_right(starts, order.start()), bisect_right(starts, order.end() - 1)
        numbers.update(range(first, last + 1))
    return sorted(numbers)


@cache
def _instruction() -> re.Pattern[str]:
    """It is slow to compile, and most commands never read a CV."""
    return re.compile(_PATTERN.replace(" ", r"\s"), re.MULTILINE)


def _plain(line: str) -> str:
    line = " ".join(unicodedata.normalize("NFKC", line).lower().replace("’", "'").split())
    return line if line.isascii() else "".join(filter(str.isprintable, line))
