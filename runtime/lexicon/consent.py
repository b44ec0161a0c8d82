"""What a notice about cookies says, and its buttons."""

from .table import Phrases

# Looked for inside other words too.
COOKIES = Phrases(und=r"cookie|gdpr", en=r"consent", de=r"einwillig", tr=r"çerez", fi=r"eväste", ko=r"쿠키")
# All that a button says. One that also subscribes or pays is not among them.
REFUSE = Phrases(
    en=r"(?:i )?(?:reject|decline|refuse|deny|disagree|do not (?:accept|agree|consent))"
    r"(?: all| optional| additional| non-essential| unnecessary)*(?: cookies)?(?: and (?:close|continue))?|"
    r"(?:(?:accept|allow|use) )?(?:only (?:strictly )?(?:necessary|essential|required)(?: cookies)?|"
    r"(?:strictly )?(?:necessary|essential|required)(?: cookies)? only)|"
    r"continue without (?:accepting|agreeing)|no,? thanks?(?: you)?",
    de=r"(?:alles? |optionale )?(?:cookies )?ablehnen|weiter ohne (?:zustimmung|einwilligung)|"
    r"nur (?:technisch )?(?:notwendige|erforderliche|essen[tz]ielle)(?: cookies)?(?: akzeptieren| zulassen)?",
    fr=r"(?:tout |je )?refuser?(?: tout| les cookies)?|continuer sans accepter",
    es=r"rechazar(?: todo| todas)?(?: las)?(?: cookies)?|solo (?:las )?necesarias",
    it=r"rifiuta(?: tutt[oi])?|continua senza accettare|solo necessari",
    pt=r"(?:rejeitar|recusar)(?: tudo| todos)?",
    nl=r"(?:alles? )?(?:cookies )?(?:weigeren|afwijzen)|alleen (?:noodzakelijke?|functionele)(?: cookies)?",
    sv=r"(?:avvisa|neka)(?: alla)?|endast nödvändiga",
    da=r"afvis(?: alle)?|kun nødvendige",
    nb=r"avvis(?: alle)?",
    fi=r"hylkää(?: kaikki)?|vain välttämättömät",
    pl=r"odrzuć(?: wszystk(?:o|ie))?|odrzucam",
    cs=r"odmítnout(?: vše)?",
    tr=r"(?:tümünü )?reddet",
    ru=r"отклонить(?: вс[её])?",
    ja=r"(?:すべて)?拒否(?:する)?",
    zh=r"(?:全部)?拒[绝絕](?:全部)?",
    ko=r"(?:모두 )?거부",
)
ACCEPT = Phrases(
    en=r"(?:yes,? )?(?:i )?(?:accept|allow|agree|consent)\b.*|got it|ok(?:ay)?",
    de=r".*\b(?:akzeptieren|zustimmen|einverstanden|annehmen|erlauben|zulassen)\b.*",
    fr=r"(?:tout |j.)?accepter?\b.*",
    es=r"acept(?:ar|o)\b.*",
    it=r"accett[ao]\b.*",
    pt=r"aceit(?:ar|o)\b.*",
    nl=r".*\b(?:accepteren|akkoord)\b.*",
    sv=r"(?:godkänn|acceptera)\b.*",
    nb=r"godta\b.*",
    fi=r"hyväksy\b.*",
    pl=r"(?:za)?akceptuj.*|zgadzam się",
    cs=r"přijmout.*|souhlasím",
    tr=r".*kabul et",
    ru=r"принять.*",
    ja=r"(?:すべて)?(?:同意|許可).{0,6}",
    zh=r"(?:全部)?(?:接受|同意).{0,6}",
    ko=r"(?:모두 )?(?:동의|수락)",
)
